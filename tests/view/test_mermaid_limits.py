"""Mermaid text is given only if Mermaid, as it comes, would draw it."""

import pytest

import unity_bridge as ub
from pyruntime.hfsm import Layer
from unity_bridge.structure.looks import Look
from unity_bridge.views.diagram import Box, Diagram
from unity_bridge.views.drawing.mermaid import mermaid

from support import cli


def linked(links):
    layer = Layer("Chain")
    last = layer.root.default
    for number in range(links - len(ub.view(layer, run=False).diagram.wires)):
        last = last.to(layer.root.add(f"S{number}")).node
    return layer


def wordy(letter, nodes):
    graph = ub.Graph("Wordy")
    for _ in range(nodes):
        graph.add("LogValue", title=letter * 30)
    return graph


def test_500_links_are_the_most():
    assert ub.view(linked(500), run=False).mermaid()
    with pytest.raises(ub.BridgeError, match="501 links"):
        ub.view(linked(501), run=False).mermaid()


def test_the_length_is_counted_as_javascript_does():
    assert len(ub.view(wordy("a", 700), findings=()).mermaid()) < 50_000
    with pytest.raises(ub.BridgeError, match="50,000"):
        ub.view(wordy("\U0001d400", 700), findings=()).mermaid()


def test_100_groups_in_each_other_are_the_most():
    diagram = Diagram("Deep", "Graph")
    sheet = diagram.add_sheet("Top", "down")
    for _ in range(101):
        assert mermaid(diagram)
        sheet = diagram.add_sheet("Group", "down", diagram.add_box(sheet, Box(Look("Group"))))
    with pytest.raises(ub.BridgeError, match="101 levels"):
        mermaid(diagram)


@pytest.mark.parametrize("output", ["--format mermaid", "--format markdown", "-o big.mmd", "-o big.md"])
def test_the_refusal_writes_nothing_and_names_what_works(tmp_path, monkeypatch, output):
    monkeypatch.chdir(tmp_path)
    ub.save(linked(501), "Big.asset")
    done = cli("view", "Big.asset", *output.split())
    assert (done.exit_code, done.stdout, list(tmp_path.glob("*.m*d"))) == (2, "", [])
    assert "SVG" in done.stderr and "HTML" in done.stderr
    assert cli("view", "Big.asset", *output.split(), "--any-size").exit_code == 0
