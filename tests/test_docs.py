"""Runs the examples of each page in order, in a copy of the fixture project.

A `python` block is run. In a `console` block, each `$` line is run and must print what follows it, where `...` matches
anything. A block whose info string has `file=NAME` is written to that file instead. Other blocks are only shown.
Before an example runs C#, the project's scripts are compiled, as Unity would have done.
"""

import doctest
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from dotnet import EVERY_PACKAGE, compile_double
from support import ROOT

BLOCK = re.compile(r"^```(\w*)([^\n]*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


IDENTITY = {f"GIT_{role}_{key}": "test" for role in ("AUTHOR", "COMMITTER") for key in ("NAME", "EMAIL")}


def shell(command, folder):
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    return subprocess.run(
        command,
        shell=True,
        cwd=folder,
        env={**os.environ, **IDENTITY, "PATH": path, "PYTHONUNBUFFERED": "1"},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        errors="replace",  # On Windows, other programs than ours print in a code page.
    )


def check_session(session, folder):
    for example in re.split(r"^\$ ", session, flags=re.MULTILINE)[1:]:
        command, _, shown = example.partition("\n")
        if command.startswith("git ") and not shutil.which("git"):
            pytest.skip("needs Git")
        done = shell(command, folder)
        if shown.strip():
            flags = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
            printed = done.stdout.replace(os.sep, "/")
            assert doctest.OutputChecker().check_output(shown, printed, flags), f"$ {command}\n{printed}"
        else:
            assert done.returncode == 0, f"$ {command}\n{done.stdout}"


def compile_scripts(project):
    in_game = sorted(project.glob("Assets/Scripts/*.cs"))
    in_package = sorted(set(project.rglob("*.cs")).difference(in_game))
    compile_double(project / "Library/ScriptAssemblies", packages=EVERY_PACKAGE, in_package=in_package, in_game=in_game)


# One process runs all the Python of a page, so that its classes do not stay declared in this one.
INTERPRETER = """
import ast, contextlib, io, sys, traceback
names = {"__name__": "__main__"}
for line in sys.stdin:
    try:
        with contextlib.redirect_stdout(io.StringIO()):
            exec(ast.literal_eval(line), names)
        print(repr(""), flush=True)
    except BaseException:
        print(ascii(traceback.format_exc()), flush=True)
"""


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_examples_work(page, project, own_home):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", INTERPRETER], cwd=project, **pipes) as python:
        for language, options, code in BLOCK.findall(page.read_text(encoding="utf-8")):
            if language in ("console", "python") and re.search("--csharp|csharp=True", code):
                compile_scripts(project)
            if target := re.search(r"file=(\S+)", options):
                (project / target[1]).parent.mkdir(parents=True, exist_ok=True)
                (project / target[1]).write_text(code, encoding="utf-8")
            elif language == "console":
                check_session(code, project)
            elif language == "python":
                print(ascii(code), file=python.stdin, flush=True)
                assert python.stdout.readline().strip() == "''", code


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_links_lead_somewhere(page):
    prose = BLOCK.sub("", page.read_text(encoding="utf-8"))
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)", prose):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        assert not anchor or anchor in anchors(linked), f"{target}#{anchor}"


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(encoding="utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text(encoding="utf-8")
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name}" not in readme] == []
