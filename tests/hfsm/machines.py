"""Machines that several tests use."""

from hypothesis import strategies as st

from pyruntime.hfsm import ColorState, IBaseState, IService, ITimedState, Layer, Timeout


def guard():
    """The fixture project's Guard."""
    layer = Layer("Guard", default="Patrol")
    sees_player, ammo = layer.var("seesPlayer", False), layer.var("ammo", 3)
    patrol = layer.node("Patrol")
    combat = layer.add_group("Combat", default="Aim")
    search = layer.add("Search", ITimedState(duration=2))
    aim, fire = combat.default, combat.add("Fire", ITimedState(duration=0.25))
    aim.set_state(ITimedState(duration=0.5))
    patrol.to(combat, when=sees_player)
    aim.to(fire, when=ammo > 0, exit_time=1)
    fire.to(aim, exit_time=1)
    combat.any.to(combat.exit, when=~sees_player)
    combat.to(search, exit_time=1)
    search.to(combat, when=sees_player)
    search.to(patrol, exit_time=1)
    return layer


def pair():
    """Idle, the default, and Walk, with a Bool and a Float and no transitions."""
    layer = Layer("Pair", default="Idle")
    layer.var("go", False), layer.var("speed", 0.0)
    return layer, layer.node("Idle"), layer.add("Walk")


STATES = st.one_of(
    st.none(),
    st.builds(IBaseState),
    st.builds(ColorState),
    st.builds(ITimedState, duration=st.sampled_from([-1, 0, 0.2, 0.5]), loop=st.booleans()),
)
SERVICES = st.one_of(st.builds(IService), st.builds(Timeout, ticks_per_second=st.sampled_from([-1, 0, 5])))


@st.composite
def machines(draw):
    layer = Layer("Random")
    a, b = layer.var("a", False), layer.var("b", False)
    groups = [layer.root]
    for number in range(draw(st.integers(0, 2))):
        groups.append(draw(st.sampled_from(groups)).add_group(f"G{number}"))
    for group in groups:
        group.default.set_state(draw(STATES))
        group.add("Extra", draw(STATES))
        for node in group.children:
            if draw(st.integers(0, 4)) == 4:
                node.add_service(draw(SERVICES))
        for _ in range(draw(st.integers(1, 5))):
            source, target = draw(st.sampled_from(group.children)), draw(st.sampled_from(group.children))
            source.to(
                target,
                draw(st.sampled_from([None, a, ~a, a | b, a & ~b])),
                exit_time=draw(st.sampled_from([None, 0, 0.5, 1])),
                weight=draw(st.sampled_from([1, 2, 0])),
            )
    return layer


RESTLESS = {"scenario": [{"set": {"a": bool(n & 1), "b": bool(n & 2)}, "run": 0.7} for n in (0, 1, 2, 3, 0)], "dt": 0.1}
