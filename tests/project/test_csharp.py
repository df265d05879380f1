import subprocess
import sys

import pytest

import unity_bridge as ub
from pyruntime import tree
from pyruntime.dotnet import float32
from pyruntime.graph import In, Out, Task, handles
from pyruntime.graph.working import WorkingTask
from pyruntime.schema import Color, MissingScriptError, Vector3, field
from pyruntime.vars import ValueType
from unity_bridge.project.csharp.classes import mirror
from unity_bridge.project.csharp.serialization import serialized_fields

from support import FIXTURE

USINGS = "using System; using UnityEngine; using Behaviours; using Behaviours.Graph;\n"
SAY = """
namespace Game {
    [Input(Title = "Sync")] [Output(Title = "Sync")]
    public class Say : Task { public string line = "hi"; void Sync(RuntimeTaskData data) {} }
}"""


def script(game, name, source):
    return game.add(f"Assets/{name}.cs", USINGS + source)


def task_script(game, source):
    guid = script(game, "T", source)
    return ub.Project(game.root).task_script(guid)


def saying(game, cls, **fields):
    g = ub.Graph()
    g.start >> g.add(cls, **fields)
    ub.save(g, game / "Assets/G.asset")
    return g


def say_twin():
    class Say(Task):
        ports = (In("Sync"), Out("Sync"))
        line_: str = field("hi", key="line")

        @handles("Sync")
        def sync(self, run):
            run.log(self.line_)

    return Say


def logged(trace):
    return [line.message for line in trace.run_log if line.level == "log"]


@pytest.mark.parametrize("twin", WorkingTask.__subclasses__(), ids=lambda cls: cls.__name__)
def test_the_working_tasks_read_as_their_twins_are_declared(twin):
    read = ub.Project(FIXTURE).task_script(twin.script.guid)
    assert (read.title, sorted(read.ports), read.complete) == (twin.default_title, sorted(twin.ports), True)
    assert twin.handlers.keys() <= read.methods.keys()


def test_attributes_in_their_various_spellings(game):
    script(game, "Names", 'static class Names { public const string Hit = "H" + "it"; }')
    read = task_script(
        game,
        r"""using VT = Behaviours.ValueType;
        namespace A.B;
        // [Input(Title = "Commented")]
        [Behaviours.Graph.TaskAttribute(Title = "Caf\u00e9 \"x\""), Input(Title = nameof(Go), Order = -1)]
        [Output(Order = 0x10, Type = VT.Float, Title = Names.Hit)] [Output(Title = @"a""b", Type = (ValueType)4)]
        [Func(Title = "F")] [Output(Title = Own)]
        sealed class T : global::Behaviours.Graph.Task, IDisposable { const string Own = "E"; void Go(object o) {} }""",
    )
    assert (read.declaration.name, read.title) == ("A.B.T", 'Café "x"')
    assert read.ports == (In("Go", order=-1), Out("Hit", ValueType.FLOAT, 16), Out('a"b', ValueType.OTHER), Out("E"))
    assert read.complete


def test_ports_and_methods_are_inherited_as_reflection_finds_them(game):
    script(
        game,
        "Bases",
        """[Task(Title = "Base")] [Input(Title = "Old")] public abstract class Base<X> : Task {
            void Hidden(int a) {} protected void Shared(int a) {} internal void Inner(int a) {}
            protected virtual void Over(int a) {} }""",
    )
    script(game, "T.More", '[Output(Title = "Late")] partial class T { void Later(int a) {} }')
    read = task_script(
        game,
        """[Input(Title = "New")] partial class T : Base<int> {
            public void Open(int a) {} static void Still(int a) {} protected override void Over(int a) {}
            void Twice(int a) {} void Twice() {} class Nested { void Deep(int a) {} } }""",
    )
    assert (read.title, [port.title for port in read.ports]) == ("Base", ["New", "Old", "Late"])
    counts = {name: len(overloads) for name, overloads in read.methods.items()}
    assert counts == {"Over": 1, "Twice": 2, "Later": 1, "Shared": 1, "Inner": 1}


@pytest.mark.parametrize(
    "source",
    [
        '[Input(Title = "A")] class T : FromADll {}',
        "[Input(Title = Unknown.Name)] class T : Task {}",
        "class T : Task { int int int; }",
        "class T : Task {\n#if FOO\nvoid A(int a) {}\n#else\nvoid B(int a) {}\n#endif\n}",
        '[Input(Title = "A")] class T : U {} class U : T {}',
        "[Input(Title = A)] class T : Task { const string A = A; }",
    ],
)
def test_what_cannot_be_known_is_marked(game, source):
    assert not task_script(game, source).complete


def test_other_classes_are_no_tasks(game):
    assert task_script(game, "class T : MonoBehaviour {}") is None


def test_serialized_fields_and_their_defaults(game):
    script(
        game,
        "T",
        """enum Mode { Slow, VeryFast = 1 << 2 } [Serializable] struct Pair { public int a; }
        class T : Task {
            public float speed = -1.5f * 2, other; [SerializeField] private Mode m_Mode = Mode.VeryFast;
            public List<int> steps = new List<int> { 1, 2 }; public Vector3 way = Vector3.up; public Pair[] pairs;
            public GameObject prefab; public string name2 = "x";
            [field: SerializeField] public bool On { get; set; } = true;
            int hidden; public static int shared; [NonSerialized] public int scratch; public int Plain { get; set; }
            public AnimationCurve curve; public float computed = Mathf.Sqrt(2);
        }""",
    )
    cls = ub.Project(game.root).task("T")
    task = cls()
    assert {field.key: getattr(task, name) for name, field in cls.fields().items() if name not in Task.fields()} == {
        "speed": -3.0,
        "other": 0.0,
        "m_Mode": 4,
        "steps": [1, 2],
        "way": Vector3(0, 1, 0),
        "pairs": [],
        "prefab": None,
        "name2": "x",
        "<On>k__BackingField": True,
    }


def test_a_task_without_a_twin_is_placed_and_shown_but_runs_only_when_stubbed(game):
    guid = script(game, "Say", SAY)
    built = saying(game, ub.Project(game.root).task("Say"), line_="yo")
    text = (game / "Assets/G.asset").read_text()
    assert f"guid: {guid}" in text and "  line: yo\n" in text
    for graph in (built, ub.load(game / "Assets/G.asset")):
        assert "Start -> Say" in ub.show(graph)
        with pytest.raises(MissingScriptError, match=r"Game\.Say"):
            ub.run(graph)
        assert logged(ub.run(graph, stubs={"Say": lambda run: run.log("stub")})) == ["stub"]


def test_a_class_without_a_guid_is_tied_by_name_on_save_and_on_load(game, tmp_path):
    guid = script(game, "Say", SAY)
    saying(game, say_twin(), line_="yo")
    assert f"guid: {guid}" in (game / "Assets/G.asset").read_text()
    assert logged(ub.run(ub.load(game / "Assets/G.asset"))) == ["yo"]
    ub.save(ub.load(game / "Assets/G.asset"), tmp_path / "G.json")
    assert logged(ub.run(ub.load(tmp_path / "G.json"))) == ["yo"]


def test_a_name_that_fits_no_script_or_two_is_refused(game):
    with pytest.raises(ub.BridgeError, match="no C# script 'Say'"):
        saying(game, say_twin())
    script(game, "Say", SAY)
    saying(game, say_twin())
    script(game, "Other/Say", SAY.replace("Game", "Other"))
    with pytest.raises(ub.BridgeError, match="several C# classes are named Say"):
        ub.load(game / "Assets/G.asset")


def test_a_namesake_from_another_system_is_not_a_twin(game):
    script(game, "Say", SAY)
    saying(game, ub.Project(game.root).task("Say"))
    type("Say", (tree.Task,), {})
    with pytest.raises(MissingScriptError):
        ub.run(ub.load(game / "Assets/G.asset"))


@pytest.mark.parametrize(
    "encoded",
    [
        lambda s: s.encode("utf-8-sig"),
        lambda s: s.replace("\n", "\r\n").encode(),
        lambda s: f"// é\n{s}".encode("cp1252"),
    ],
)
def test_a_script_as_people_save_it(game, encoded):
    script(game, "Say", "")
    (game / "Assets/Say.cs").write_bytes(encoded(f"#if UNITY_EDITOR\n{USINGS}#endif\n{SAY}"))
    assert ub.Project(game.root).task("Game.Say").ports == (In("Sync"), Out("Sync"))


def test_known_scripts_cost_no_search():
    program = (
        "import os, sys, unity_bridge as ub; os.scandir = None; ub.run(ub.load(sys.argv[1]));"
        "print({'tree_sitter', 'importlib.metadata'} & sys.modules.keys())"
    )
    command = [sys.executable, "-c", program, FIXTURE / "Assets/Graphs/Damage.asset"]
    assert subprocess.run(command, capture_output=True, text=True).stdout == "set()\n"


def own_fields(game, source):
    script(game, "T", source)
    cls = ub.Project(game.root).task("T")
    return {field.key: getattr(cls(), name) for name, field in cls.fields().items() if name not in Task.fields()}


@pytest.mark.parametrize(
    ("members", "defaults"),
    [
        ("public Color c = new Color32(255, 0, 51, 255);", {"c": Color(1, 0, 0.2, 1)}),
        ("public Vector3 v = new Grid(1, 2, 3);", {}),
        ("const float K = 1; public float half = K / 2;", {"half": 0.5}),
        ("public double wide = 0.1f;", {"wide": float32(0.1)}),
        ("public int a = 1, b; public T() { this.a = 6; }", {"a": 6, "b": 0}),
        ("public int a = 1, b; T() => a = 6; T(int x) { b = x; } static T() {}", {"a": 6, "b": 0}),
        ("public int a = (int)(0.7f * 10), b = (int)(-2.3f * 100);", {"a": 7, "b": -230}),
        ("public long a = 1L << 40; public List<int> b = new List<int>(new[] { 1 });", {"b": [1]}),
        ("public int b;\n#if FOO\npublic int a = 5;\n#else\npublic int a = 1;\n#endif\n", {"b": 0}),
        ("\n#if UNITY_6000_0_OR_NEWER\npublic int a = 5;\n#else\npublic int a = 1;\n#endif\n", {}),
        ("\n#if !UNITY_EDITOR\npublic int a = 5;\n#else\npublic int a = 1;\n#endif\n", {"a": 1}),
        ("public int a; T() { SetUp(); }", {}),
        ("public int a; T() { if (Q) return; a = 5; }", {}),
        ("public int a; T() {\n#if DEBUG\na = 5;\n#endif\n}", {}),
        ("public int a; T() : base(5) {}", {}),
        ("public int a; T() { Property = 5; }", {}),
        ("public int a, b; T() { a = b = 5; }", {}),
        ("\n#if NEW\nbool Input() => true; // The Output (if any)\n#endif\n", {}),
    ],
)
def test_a_default_is_what_the_csharp_gives_or_is_left_out(game, members, defaults):
    assert own_fields(game, f"class T : Task {{ {members} }}") == defaults


def test_the_projects_own_types_hide_the_engines(game):
    script(game, "Kinds", "enum Color { Red, Green } enum Operation { Dig, Equal = 7 }")
    members = "public Color team = Color.Green; public Operation job = Operation.Equal; public UnityEngine.Color tint;"
    assert own_fields(game, f"class T : Task {{ {members} }}") == {"team": 1, "job": 7, "tint": Color()}


def test_a_field_may_be_named_like_an_option_of_add(game):
    script(game, "T", "class T : Task { public int inside, at; }")
    task = ub.Graph().add(ub.Project(game.root).task("T"), inside_=5, at_=6).task
    assert (task.inside_, task.at_) == (5, 6)


def test_a_generic_class_is_not_its_namesake(game):
    script(game, "Act", '[Input(Title = "A")] class Act : Task {} [Input(Title = "B")] class Act<X> : Act {}')
    read = task_script(game, "class T<X, Y> : Act<List<X>> {} class T : T<Pair<int, int>, int> {}")
    assert ([port.title for port in read.ports], read.complete) == (["B", "A"], True)


def test_a_constant_can_come_from_using_static(game):
    script(game, "Names", 'static class Names { public const string Go = "Sync"; }')
    assert task_script(game, "using static Names; [Input(Title = Go)] class T : Task {}").ports == (In("Sync"),)


@pytest.mark.parametrize("other", ["", '#else\n[Input(Title = "Sync")]\n'])
def test_ports_that_depend_on_a_symbol_are_not_guessed(game, other):
    script(game, "T", f'#if OLD_API\n[Input(Title = "Go")]\n{other}#endif\nclass T : Task {{}}')
    with pytest.raises(ub.BridgeError, match="has ports under an #if"):
        ub.Project(game.root).task("T")


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
def test_a_script_in_utf16_is_read(game, encoding):
    for name, source in ("T", '[Task(Title = "Dégâts")] class T : Base {}'), ("Bases", "abstract class Base : Task {}"):
        script(game, name, "")
        (game / f"Assets/{name}.cs").write_bytes(f"\ufeff{USINGS}{source}".encode(encoding))
    project = ub.Project(game.root)
    assert project.task("T").default_title == "Dégâts"
    assert "T" in [found.name for found, _ in project.scripts.subclasses]


def test_text_in_a_code_page_is_not_misread(game):
    script(game, "T", "")
    (game / "Assets/T.cs").write_bytes(f'{USINGS}[Task(Title = "Dégâts")] class T : Task {{}}'.encode("cp1252"))
    with pytest.raises(ub.BridgeError, match=r"T.cs:\d: the file is not UTF-8"):
        ub.Project(game.root).task("T")


def test_a_script_keeps_the_value_of_a_renamed_field(project):
    source = project / "Assets/GraphTasks/RollDice.cs"
    source.write_bytes(
        source.read_bytes().replace(b"public int count", b'[FormerlySerializedAs("count")] public int dice')
    )
    ub.save(ub.load(project / "Assets/Graphs/Attack.asset"), project / "attack.py")
    assert "dice=2" in (project / "attack.py").read_text(encoding="utf-8")


def test_an_override_of_a_generic_method_is_no_overload(game):
    script(game, "Typed", "abstract class Typed<D> : Task { protected abstract void Sync(D data); }")
    read = task_script(game, "class T : Typed<Data> { protected override void Sync(Data data) {} }")
    assert len(read.methods["Sync"]) == 1


def test_a_field_hides_a_constant_from_using_static(game):
    script(game, "Limits", "static class Limits { public const int Top = 9; }")
    assert own_fields(game, "using static Limits; class T : Task { static int Top = 3; public int a = Top; }") == {}


TYPES = """
interface IAim {} [Serializable] abstract class Shape { public int a; } class Plain { public int a; }
struct Bare { public int a; } enum Wide : long { A } abstract class Gear : ScriptableObject {}
[Serializable] class Aimed : IAim, IComparable<Aimed> { public int a; }
class Child : Aimed {} [Serializable] class Hit : UnityEvent<int> { public int a; } class Far : FromADll {}
partial class Split { public int a; } [Serializable] partial class Split {}
[Serializable] partial class Half { public int a; } abstract partial class Half {}
"""


def saved(game, member):
    """The keys that Unity may save, the keys that the Python class declares, and how many it says it leaves out."""
    script(game, "Types", TYPES)
    script(
        game, "T", f"using SF = UnityEngine.SerializeField; using Any = System.Object; class T : Task {{ {member} }}"
    )
    scripts = ub.Project(game.root).scripts
    cls, _, left_out = mirror(scripts, scripts.by_name("T"))
    declared = [field.key for name, field in cls.fields().items() if name not in Task.fields()]
    return list(serialized_fields(scripts, scripts.by_name("T"))), declared, len(left_out)


@pytest.mark.parametrize(
    "member",
    [
        "[SerializeField] public int X { get; set; }",
        "[property: SerializeField] public int X { get; set; }",
        "[field: SerializeField] public int X { get; }",
        "[field: SerializeField] public int X { get; init; }",
        "[field: SerializeField] public int X => 1;",
        "[field: SerializeField] public int X { get => 1; set {} }",
        "[field: SerializeField] public abstract int X { get; set; }",
        "[field: SerializeField] public static int X { get; set; }",
        "[field: SerializeField, NonSerialized] public int X { get; set; }",
        "[field: HideInInspector] public int X { get; set; }",
        "[field: NonSerialized] public int x;",
        "[property: SerializeField] int x;",
        "[SerializeField] readonly int x;",
        *(
            f"public {name} x;"
            for name in (
                *("Shape", "Shape[]", "List<Shape>", "Half", "IAim", "Plain", "Bare", "Child", "Wide"),
                *("List<List<int>>", "List<int[]>", "List<int>[]", "int[][]", "int[,]", "Dictionary<string, int>"),
                *("HashSet<int>", "IList<int>", "int?", "Vector3?", "(int, int)", "Action<int>", "decimal"),
                *("object", "System.Object", "Any", "System.Numerics.Vector3", "DateTime"),
            )
        ),
    ],
)
def test_what_unity_does_not_serialize(game, member):
    assert saved(game, member) == ([], [], 0)


@pytest.mark.parametrize(
    ("member", "key"),
    [
        ("[field: SerializeField] int X { get; set; }", "<X>k__BackingField"),
        ("[field: SF] [NonSerialized] public virtual int X { get; private set; }", "<X>k__BackingField"),
        ("[field: SerializeField] int x;", "x"),
        ("[SF] int x;", "x"),
        *((f"public {name} x;", "x") for name in ("Gear", "List<Gear>", "Aimed", "Split", "string?", "Gear?[]")),
        ("public System.Collections.Generic.List<int> x;", "x"),
    ],
)
def test_what_unity_serializes(game, member, key):
    assert saved(game, member) == ([key], [key], 0)


@pytest.mark.parametrize(
    "member",
    [
        "[SerializeReference] IAim x;",
        "[SerializeReference] public Aimed x;",
        "[SerializeField] Dictionary<string, int> x;",
        *(f"public {name} x;" for name in ("Hit", "Far", "System.Int32", "byte", "Box<int>", "List<Box<int[]>>")),
    ],
)
def test_a_field_whose_layout_is_not_known_is_left_to_the_csharp(game, member):
    assert saved(game, member) == (["x"], [], 1)


def test_only_a_former_name_on_the_backing_field_counts(game):
    member = '[FormerlySerializedAs("a")] [field: SerializeField, FormerlySerializedAs("b")] int X { get; set; }'
    script(game, "T", f"class T : Task {{ {member} }}")
    scripts = ub.Project(game.root).scripts
    assert serialized_fields(scripts, scripts.by_name("T")) == {"<X>k__BackingField": ("b",)}
