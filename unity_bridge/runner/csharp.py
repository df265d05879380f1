"""`run --csharp`: the same runs and traces, with the project's compiled C# in place of the Python runners."""

from collections.abc import Iterator
from typing import Any

from pyruntime.errors import BridgeError
from pyruntime.running import MAX_CALLS, BasePlan, Scenario, Trace
from pyruntime.running.plan import merged_stubs
from pyruntime.schema import MissingScripts
from unity_bridge.live.game import Game, game_for
from unity_bridge.live.world import World
from unity_bridge.project.project import find_root
from unity_bridge.runner import RunOptions
from unity_bridge.runner.scenes import play_scene
from unity_bridge.storage.scenes import LoadedScene
from unity_bridge.systems import system_of


def play_in_csharp(
    subject: Any,
    scenario: Scenario,
    missing_scripts: MissingScripts,
    options: RunOptions,
    for_agents: Any,
    game: Game | None = None,
) -> tuple[Trace[Any], Iterator[None]]:
    if options.get("blackboard"):
        raise BridgeError("the C# has no blackboard")
    game = game or game_for(find_root(subject.path or options.get("project") or "."), options)
    settings: dict[str, Any] = {key: options.get(key) for key in ("seed", "timeout")}
    settings["stubs"] = merged_stubs(scenario, options.get("stubs"))
    if is_scene := isinstance(subject, LoadedScene):
        settings |= {
            "scene": subject.file,
            "components": [each.file_id for each in subject.running_components().values()],
        }
    world = World(game, subject.path, missing_scripts, max_calls=options.get("max_calls", MAX_CALLS), **settings)

    def plan_for(model: Any, _: object = None) -> BasePlan[Any, Any]:
        if not (live_plan := system_of(model).live_plan):
            raise BridgeError("this is not a Unity asset, so it has no C# to run", help="leave --csharp out")
        return live_plan()(model, world)

    if is_scene:
        trace: Trace[Any]
        trace, steps = play_scene(subject, scenario, plan_for, {}, for_agents)
    else:
        trace, steps = plan_for(subject).play(scenario, **for_agents)
    return trace, _holding(game, steps)


def _holding(game: Game, steps: Iterator[None]) -> Iterator[None]:
    with game.lock:
        yield from steps
