"""One run of the C#: a scene, or a GameObject made up for one asset, with the agents to trace in it."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, Protocol

from pyruntime.dotnet import DotNetException
from pyruntime.errors import LimitError, StrPath
from pyruntime.randomness import RandomSource
from pyruntime.running import MAX_CALLS, MAX_DEPTH, Trace, allow_deep_recursion, too_many_calls
from pyruntime.schema import Asset, MissingScripts, Serialized, Stubs
from pyruntime.schema.asset import MAIN_FILE_ID
from pyruntime.schema.snapshot import AssetT, StubMaker, check_stand_ins
from unity_bridge.assets.origin import unity_file
from unity_bridge.assets.writer import as_saved
from unity_bridge.live.documents import Document, Documents
from unity_bridge.live.errors import CrashError
from unity_bridge.live.game import Game
from unity_bridge.live.process import Answers
from unity_bridge.live.stubs import StubKeys
from unity_bridge.project.components import COMPONENTS
from unity_bridge.project.meta import meta_path, read_guid
from unity_bridge.unityyaml import UnityFile

_HOST, _TRANSFORM, _COMPONENT, _RENDERER = range(1, 5)
_MAX_NESTED_STUBS = 1000


class Player(Protocol):
    """The Python side of one of the C#'s agents."""

    model: Asset
    random: RandomSource
    dt: float
    steps: Sequence[float]
    inputs: Mapping[str, Any]
    """The commands to give, by frame, and `before` the start."""
    host: Any

    @property
    def trace(self) -> Trace[Any]: ...

    def hear(self, events: list[list[Any]]) -> None: ...

    def call_stub(self, file_id: int, instance: int, method: str, dt: float, variables: list[Any]) -> Document:
        """Runs a method of a stub for the C#. Each use of the stub that has its own state is an instance."""

    def overflow(self) -> bool:
        """Ends the trace with a stack overflow, if it is certain that this agent's was the one."""


class World:
    def __init__(
        self,
        game: Game,
        path: StrPath | None,
        missing_scripts: MissingScripts,
        *,
        stubs: Stubs | None = None,
        seed: int | None = None,
        max_calls: int = MAX_CALLS,
        timeout: float | None = None,
        scene: UnityFile | None = None,
        components: Sequence[int] = (_COMPONENT,),
    ) -> None:
        """`components` has the fileID of the component that runs each asset, in the order of the calls of `join`."""
        check_stand_ins(missing_scripts, stubs)
        self._stubs = StubKeys(stubs or {})
        self.documents = Documents(game, Path(path).parent if path else None, missing_scripts, self._stubs)
        self._game, self._scene, self._components = game, scene, components
        self._max_calls, self._timeout = max_calls, timeout
        self._spare_random = RandomSource(seed)
        """For draws that belong to no trace, such as those of a prefab that was spawned."""
        self._players: list[Player] = []
        self._files: dict[str, Document] = {}
        self._references: dict[Asset, dict[str, Any]] = {}
        self._has_begun, self._nested_stubs = False, 0

    def add(self, model: AssetT) -> AssetT:
        """Gives the copy of a model that runs. It takes the place of its file, so that unsaved edits count."""
        self._game.require(model.system)
        saved = as_saved(model)
        key = (model.path and read_guid(meta_path(Path(model.path)))) or "asset"
        file = unity_file(saved)
        assert file
        self._files[key] = self.documents.of(key, file)
        self._references[saved] = {"guid": key, "fileID": saved.file_id or MAIN_FILE_ID}
        return saved

    def stub(
        self, saved: Asset, stub_for: StubMaker, methods_of: Callable[[Serialized], Sequence[str]]
    ) -> Mapping[int | None, Serialized]:
        """Gives the stubs for a model that `add` gave. In the C#, each is its base class with those methods."""
        stubs, objects = self._stubs.stubs_in(saved, stub_for), self._files[self._references[saved]["guid"]]["objects"]
        for file_id, stub in stubs.items():
            base = next(cls for cls in type(stub).__mro__ if issubclass(cls, Serialized) and cls.script.guid)
            objects[file_id] |= {"class": base.script.name, "stub_methods": methods_of(stub)}
        return stubs

    def join(self, player: Player) -> None:
        self._players.append(player)

    def frames(self) -> Iterator[None]:
        """Plays all the frames of all the players at once, when the first of them is asked for one."""
        self.begin()
        yield

    def begin(self) -> None:
        if self._has_begun:
            return
        self._has_begun = True
        if self._game.process.runtime == "coreclr":
            self.documents.notes.append("under CoreCLR, a float's text can have other digits than under Unity's Mono")
        try:
            self._ask(self.request())
        except CrashError as crash:
            if not (crash.overflowed and len(self._players) == 1 and self._players[0].overflow()):
                raise
        self._stubs.refuse_unused()

    def request(self) -> dict[str, Any]:
        first = self._players[0]
        scene = self.documents.of("scene", self._scene) if self._scene else self._made_up_scene(first)
        agents = [
            {
                "system": player.model.system,
                "asset": self._references[player.model],
                "component": {"guid": "scene", "fileID": component},
                "inputs": player.inputs,
            }
            for player, component in zip(self._players, self._components, strict=True)
        ]
        return {
            "do": "run",
            "files": self._files | {"scene": scene},
            "agents": agents,
            "dt": first.dt,
            "steps": max((player.steps for player in self._players), key=len),
            "max_calls": self._max_calls,
            "max_depth": MAX_DEPTH,
        }

    def talk(self, step: int, call: str, *arguments: Any) -> Any:
        """Makes one call on a dialog, and gives its result."""
        return self._ask({"do": "talk", "step": step, "call": call, "arguments": arguments})

    def random_of(self, number: int) -> RandomSource:
        """The source of the player with this number, or for -1 that of no player."""
        return self._players[number].random if number >= 0 else self._spare_random

    def ask_back(self, call: str, *arguments: Any) -> Document:
        """Has the C# do something for the stub that it is calling. The events stay there until the run's end."""
        return self._exchange({"do": "stub", "call": call, "arguments": arguments})

    def _ask(self, request: Mapping[str, Any]) -> Any:
        answer, notes = self._exchange(request), self._players[0].trace.notes
        notes += [note for note in (*self.documents.notes, *answer["notes"]) if note not in notes]
        for player, events in zip(self._players, answer["events"], strict=True):
            player.hear(events)
        return answer["result"]

    def _exchange(self, request: Mapping[str, Any]) -> Document:
        documents = self.documents
        answers: Answers = {
            "file": documents.of_guid,
            "missing": documents.missing,
            "draw": self._draw,
            "seed": self._seed,
            "limit": self._refuse_more_calls,
            "stub": self._call_stub,
        }
        return self._game.process.ask(request, answers, self._timeout)

    def _call_stub(self, file: str, *call: Any) -> Document:
        player = next(each for each in self._players if self._references[each.model]["guid"] == file)
        if self._nested_stubs == _MAX_NESTED_STUBS:
            message = f"the run is inside more than the limit of {_MAX_NESTED_STUBS:,} stubs at once"
            raise LimitError(message, help="look for a cycle in the graph")
        if self._nested_stubs:
            allow_deep_recursion()
        self._nested_stubs += 1
        try:
            return player.call_stub(*call)
        except DotNetException as thrown:
            return {"throws": type(thrown).__name__, "message": str(thrown)}
        finally:
            self._nested_stubs -= 1

    def _draw(self, number: int, kind: str, low: float, high: float) -> Document:
        source = self.random_of(number)
        return {"result": source.value() if kind == "value" else getattr(source, kind)(low, high)}

    def _refuse_more_calls(self) -> Document:
        raise too_many_calls(self._max_calls)

    def _seed(self, seed: int) -> Document:
        for source in (self._spare_random, *(player.random for player in self._players)):
            source.position = seed, 0
        return {}

    def _made_up_scene(self, player: Player) -> Document:
        """A scene with one GameObject that runs the asset. A dialog gets a plain MonoBehaviour, for coroutines."""
        kind = next((kind for kind in COMPONENTS.values() if kind.system == player.model.system), None)
        objects: dict[int, Document] = {
            _HOST: {"kind": "GameObject", "parent": 0, "fields": {"m_Name": getattr(player.host, "name", "Host")}},
            _TRANSFORM: {"kind": "Transform"},
            _COMPONENT: {"kind": "MonoBehaviour", "class": "UnityEngine.MonoBehaviour"},
        }
        if kind:
            objects[_COMPONENT] |= {"class": kind.class_name, "fields": {kind.field: self._references[player.model]}}
        if getattr(player.host, "renderer", None):
            objects[_RENDERER] = {"kind": "MeshRenderer", "fields": {"color": "white"}}
        return {"objects": {key: source | {"owner": _HOST} for key, source in objects.items()}}
