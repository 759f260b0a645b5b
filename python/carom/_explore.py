"""carom.explore: bound states of many random rooms."""

from __future__ import annotations

from functools import partial
from typing import Any

from . import _core
from ._errors import SceneError, warn_of
from ._result import Result
from ._scene import Built, Scene, Settings
from ._values import Options, Outputs, Path, choice, paths, text


class Exploration(Result):
    """A `table` with a row for each room."""

    def _call(self, options: Options, paths: _core.Paths, *finished: _core.Handle) -> _core.Found:
        return _core.explore(self._built.draft, self._built.failures, options, paths, *finished)

    def scene(self, seed: int) -> Scene:
        """The room with this seed, which carom.run repeats exactly."""
        if seed not in self.table["seed"]:
            raise SceneError(f"no room has the seed {seed}; the table lists them")
        built = self._built
        draft = _core.explored_room(built.draft, built.failures, self._options, int(seed))
        return built.source._derived(draft, f"room-{seed}")


def explore(
    *,
    sides: int = 3,
    count: float | None = None,
    distance: float | None = None,
    speed: float | None = None,
    rank: str = "lyapunov",
    save: Path | None = None,
    checkpoint: Path | None = None,
    output: Outputs = None,
    threads: int | None = None,
    set: Settings = None,
    **keys: Any,
) -> Exploration:
    """Measures the bound states of `count` random rooms, as `carom explore` does.

    `save` is a folder for their scene files. `set` and other keywords are as in Scene.
    """
    options: Options = {
        "count": count,
        "distance": distance,
        "speed": speed,
        "ranking": choice("rank", rank, _core.RANKINGS),
        "threads": threads,
    }
    result = Exploration(partial(Built, Scene({"room.random": sides}, set, **keys)), options)
    result._compute({"folder": text(save), "checkpoint": text(checkpoint)}, paths(output), "table")
    warn_of(result.ending)
    return result
