"""The formats, the command, and the files that it may write."""

import json
import re
import subprocess
import sys
from xml.etree import ElementTree

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from view.samples import DAMAGE, HOSTILE, VOLLEY, titled

import unity_bridge as ub
from pyruntime.graph import Graph

from support import DATA, cli


def test_mermaid_has_thick_execution_and_named_values():
    graph = Graph("Hello")
    graph.start >> graph.log("a < b")
    assert ub.view(graph).mermaid().splitlines() == [
        "flowchart LR",
        '  n0["Start"]',
        '  n1["LogValue"]',
        '  n2["String<br>#34;a #60; b#34;"]',
        "  n0 ==> n1",
        '  n2 -->|"Value"| n1',
    ]


@settings(max_examples=40)
@given(st.sampled_from(HOSTILE) | st.text(st.characters(), min_size=1, max_size=12))
def test_any_text_stays_text(title):
    drawn = ub.view(titled(title))
    tags = {part.tag.rpartition("}")[2] for part in ElementTree.fromstring(drawn.svg()).iter()}
    assert tags <= {"svg", "title", "style", "rect", "g", "path", "circle", "text"}
    outside_labels = re.sub(r'"(?:[^"<>#`%&\n]|#\d+;|<br>)+"', "", drawn.mermaid())
    assert re.fullmatch(
        r"flowchart LR\n( +(subgraph n\d+ \[\]|end|n\d+\[\]|n\d+ (==>|-->\|\|) n\d+)\n)+", outside_labels
    )
    data = re.search(r'<script id="data" type="application/json">([^<]*)</script>', drawn.html().encode().decode())
    assert json.loads(data[1])["title"] == title


def test_a_still_picture_dims_only_for_a_chosen_run():
    assert "idle" not in ub.view(VOLLEY).mermaid()
    assert cli("view", VOLLEY, "--format", "svg", "--set", "hp=500").stdout.count(' idle"') == 4


def test_a_model_shows_in_a_notebook_without_being_run():
    code = (
        "import pyruntime.graph as g; model = g.Graph('Built'); print(model._repr_svg_())\n"
        "import sys, unity_bridge; g.GraphRun.start = sys.exit; print(model._repr_svg_())"
    )
    printed = subprocess.run([sys.executable, "-c", code], capture_output=True, encoding="utf-8", check=True).stdout
    assert printed.startswith("None\n<svg") and ">Built<" in printed


@pytest.mark.parametrize(("folder", "written"), [(".", "."), ("Assets/Graphs", "."), ("..", "..")])
def test_the_page_goes_in_the_working_folder_but_not_in_assets(project, monkeypatch, folder, written):
    monkeypatch.chdir(project / folder)
    result = cli("view", project / "Assets/Graphs/Damage.asset")
    assert result.exit_code == 0
    assert (project / folder / result.stdout.strip()).samefile(project / written / "Damage.html")
    assert list((project / "Assets").rglob("*.html")) == []


@pytest.mark.parametrize(
    ("ending", "start"), [("html", "<!doctype"), ("SVG", "<svg"), ("mmd", "flowchart"), ("md", "```mermaid")]
)
def test_only_its_own_unedited_files_are_replaced(tmp_path, ending, start):
    path = tmp_path / f"out é.{ending}"
    assert cli("view", DAMAGE, "-o", path).exit_code == 0
    assert path.read_text(encoding="utf-8").startswith(start)
    path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    assert cli("view", VOLLEY, "-o", path).exit_code == 0
    path.write_bytes(edited := b"My notes\n" + path.read_bytes())
    refused = cli("view", DAMAGE, "-o", path)
    assert (refused.exit_code, path.read_bytes()) == (2, edited) and "--force" in refused.stderr
    assert cli("view", DAMAGE, "-o", path, "--force").exit_code == 0
    assert path.read_bytes() != edited


def test_the_source_is_never_replaced(tmp_path):
    source = tmp_path / "Damage.html"
    source.write_bytes(DAMAGE.read_bytes())
    assert cli("view", source, "-o", source, "--force").exit_code == 2
    assert source.read_bytes() == DAMAGE.read_bytes()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [(["-o", "a.png"], "end it in .html"), (["-o", "a.svg", "--format", "svg"], "ending"), (["--set", "x=1"], "'x'")],
)
def test_a_mistake_writes_nothing(tmp_path, monkeypatch, arguments, message):
    monkeypatch.chdir(tmp_path)
    result = cli("view", DAMAGE, *arguments)
    assert (result.exit_code, list(tmp_path.iterdir())) == (2, []) and message in result.stderr


def test_run_options_reach_the_run():
    path = DATA / "conformance" / "graph" / "unknown_script.asset"
    blocked = cli("view", path, "--format", "json")
    assert blocked.exit_code == 0 and "cannot be run" in blocked.stderr
    assert json.loads(blocked.stdout)["steps"] == []
    for options in (["--stub", "*"], ["--missing-scripts", "null"]):
        assert json.loads(cli("view", path, "--format", "json", *options).stdout)["steps"]
    assert json.loads(cli("view", DAMAGE, "--format", "json", "--no-run").stdout)["steps"] == []
    assert cli("view", DAMAGE, "-o", "-").stdout.startswith("<!doctype html>")
