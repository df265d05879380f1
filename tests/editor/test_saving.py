"""No work is lost: the designer's, another tab's, or another program's."""

import errno
import json
import subprocess
import sys
from types import SimpleNamespace

import pytest
from editor.client import GUARD, INNKEEPER, RefusedError, Tab, editing

import unity_bridge as ub
from unity_bridge import files
from unity_bridge.editor import drafts, open_asset

from support import changed_lines, contents


def change_on_disk(project, **durations):
    layer = ub.load(project / GUARD)
    for title, duration in durations.items():
        layer.node(title).state.duration = duration
    ub.save(layer, project / GUARD)


def durations(project):
    layer = ub.load(project / GUARD)
    return layer.node("Aim").state.duration, layer.node("Search").state.duration


def test_nothing_is_written_until_a_save_and_then_only_the_lines_concerned(project):
    path = project / GUARD
    path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n"))
    before = contents(project)
    with editing(project, GUARD) as tab:
        tab.set("Search", "duration", "3")
        assert tab.state["unsaved"] and contents(project) == before
        assert not tab.call("save")["unsaved"]
    after = contents(project)
    name = path.relative_to(project)
    assert changed_lines(before.pop(name), after.pop(name)) == (["  duration: 2\r"], ["  duration: 3\r"])
    assert before == after


def test_a_file_that_changed_on_disk_is_merged(project):
    with editing(project, GUARD) as tab:
        tab.set("Search", "duration", "3")
        change_on_disk(project, Aim=9)
        assert tab.call("open")["changed_on_disk"]
        assert tab.call("save")["saved"] and not tab.state["undo"]
    assert durations(project) == (9, 3)


@pytest.mark.parametrize(("prefer", "duration"), [("ours", 3), ("theirs", 5)])
def test_a_conflict_is_settled_only_once_it_was_shown(project, prefer, duration):
    with editing(project, GUARD) as tab:
        tab.set("Search", "duration", "3")
        change_on_disk(project, Search=4)
        assert "Search" in tab.call("save")["conflicts"][0] and durations(project) == (0.5, 4)
        change_on_disk(project, Search=5, Aim=9)
        assert not tab.call("save", prefer=prefer)["saved"]
        assert tab.call("save", prefer=prefer)["saved"]
    assert durations(project) == (9, duration)


@pytest.mark.parametrize("damage", [b"<<<<<<< HEAD\n", None])
def test_a_file_that_is_unreadable_or_gone_is_left_so(project, damage):
    with editing(project, GUARD) as tab:
        tab.set("Search", "duration", "3")
        if damage:
            (project / GUARD).write_bytes(data := damage + (project / GUARD).read_bytes())
            assert tab.call("save")["conflicts"] and (project / GUARD).read_bytes() == data
        else:
            (project / GUARD).unlink()
            with pytest.raises(RefusedError, match="moved or deleted"):
                tab.call("save")
        assert tab.call("open")["unsaved"]


def test_with_nothing_unsaved_the_editor_follows_the_disk(project):
    with editing(project, GUARD) as tab:
        change_on_disk(project, Search=4)
        assert "picture" in tab.call("open") and "picture" not in tab.call("open")
        assert tab.fields(tab.id("Search"))["duration"]["value"] == "4"


def test_undoing_a_discard_does_not_take_back_anothers_change(project):
    with editing(project, GUARD) as tab:
        tab.set("Search", "duration", "3")
        change_on_disk(project, Aim=9)
        assert not tab.call("discard")["unsaved"]
        tab.call("undo")
        tab.call("save")
    assert durations(project) == (9, 3)


def test_a_tab_that_is_behind_must_look_first(project):
    with editing(project, INNKEEPER) as tab:
        other = Tab(tab.server, INNKEEPER)
        other.call("open")
        tab.edit("Remove", element="option 0")
        with pytest.raises(RefusedError, match="another tab"):
            other.edit("Remove", element="option 0")
        assert other.state["revision"] == tab.state["revision"] and len(tab.model.options) == 2


def test_two_servers_cannot_have_one_asset_open(project):
    with editing(project, GUARD), pytest.raises(ub.BridgeError, match="has this open"):
        ub.edit(project / GUARD, browser=False)


def test_unsaved_work_outlasts_a_killed_server(project):
    command = [sys.executable, "-m", "unity_bridge", "edit", project / GUARD, "--no-browser", "--format", "json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        try:
            tab = Tab(SimpleNamespace(**json.loads(b"".join(process.stdout.readline() for _ in range(3)))), GUARD)
            tab.call("open")
            tab.edit("Add", kind="state", label="Dead")
        finally:
            process.kill()
    change_on_disk(project, Aim=9)
    with editing(project, GUARD) as tab:
        assert [each["path"] for each in tab.call("assets")["assets"] if each["unsaved"]] == [GUARD]
        tab.call("save")
        assert not any(each["unsaved"] for each in tab.call("assets")["assets"])
    assert "Dead" in ub.show(project / GUARD) and durations(project) == (9, 2)


def test_a_save_that_was_killed_before_it_dropped_the_draft_counts_as_saved(project, monkeypatch):
    with editing(project, GUARD) as tab, monkeypatch.context() as patch:
        tab.set("Search", "duration", "3")
        patch.setattr(drafts.Draft, "keep", lambda draft, version: None)
        tab.call("save")
    with editing(project, GUARD) as tab:
        assert not (tab.state["unsaved"] or tab.state["changed_on_disk"])


def test_a_draft_that_cannot_be_locked_is_a_clear_error(project):
    drafts.Draft(project / GUARD).path.with_suffix(".lock").mkdir()
    with pytest.raises(ub.BridgeError, match="cannot keep a draft"):
        ub.edit(project / GUARD, browser=False)


@pytest.mark.parametrize("named", [GUARD, "Assets"])
def test_each_load_of_the_page_reads_the_asset_once(project, monkeypatch, named):
    reads, read = [], open_asset.from_bytes
    monkeypatch.setattr(open_asset, "from_bytes", lambda *given: reads.append(given) or read(*given))
    with ub.edit(project / named, browser=False) as server:
        for loads in (1, 2):
            Tab(server, GUARD).call("open")
            assert len(reads) == loads


def test_on_a_full_disk_neither_an_edit_nor_a_save_is_half_made(project, monkeypatch):
    def full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    before = contents(project)
    with editing(project, GUARD) as tab:
        tab.set("Search", "duration", "3")
        with monkeypatch.context() as patch:
            patch.setattr(files.os, "fsync", full)
            for attempt in (lambda: tab.set("Aim", "duration", "7"), lambda: tab.call("save")):
                with pytest.raises(RefusedError, match="No space"):
                    attempt()
        assert contents(project) == before
        tab.call("save")
    assert durations(project) == (0.5, 3)


@pytest.mark.parametrize("format", ["json", "dialog-json"])
def test_json_keeps_its_format(project, format):
    ub.save(ub.load(project / INNKEEPER), path := project / "Inn.json", format=format, lossy=True)
    before = path.read_bytes()
    with editing(project, "Inn.json") as tab:
        tab.set("DialogActionTalk", "text", "Hello.")
        tab.call("save")
    assert path.read_bytes() == before.replace(b"Welcome to the Copper Kettle.", b"Hello.")
