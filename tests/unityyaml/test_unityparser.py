import pytest
from unityparser import UnityDocument

from unity_bridge import UnityFile

from support import DATA, changed_lines

GRAPH = DATA / "conformance" / "graph" / "const_vector2.asset"


@pytest.mark.parametrize(
    "path", [GRAPH, *sorted((DATA / "reports").glob("[enrs]*.asset*"))], ids=lambda path: path.name
)
def test_a_trip_through_a_document_changes_nothing(path):
    file = UnityFile.load(path)
    assert UnityFile.from_unityparser(file.to_unityparser(), base=file).to_bytes() == path.read_bytes()


def test_our_document_dumps_as_unity_wrote_it(tmp_path):
    UnityFile.load(GRAPH).to_unityparser().dump_yaml(tmp_path / "out.asset")
    assert [o.fields for o in UnityFile.load(tmp_path / "out.asset")] == [o.fields for o in UnityFile.load(GRAPH)]


@pytest.mark.parametrize("typed", [False, True])
def test_their_document_becomes_the_same_file(typed):
    document = UnityDocument.load_yaml(GRAPH, try_preserve_types=typed)
    assert UnityFile.from_unityparser(document).to_bytes() == GRAPH.read_bytes()


def test_an_edit_to_the_document_is_a_one_line_diff():
    file = UnityFile.load(GRAPH)
    document = file.to_unityparser()
    document.get(attributes=["root"]).m_Name = "Renamed"
    after = UnityFile.from_unityparser(document, base=file).to_bytes()
    assert changed_lines(GRAPH.read_bytes(), after) == (["  m_Name: const_vector2"], ["  m_Name: Renamed"])
