"""carom.orbits: the periodic orbits of a scene."""

from __future__ import annotations

from functools import partial
from typing import Any

from . import _core
from ._result import ResultOfScene
from ._scene import Built, Scene, SceneLike, Settings
from ._values import Options, Outputs, Path, Variation, paths, text, variation


class Orbits(ResultOfScene):
    """A `table` with a row for each orbit, at each value if a key was varied."""

    def _call(self, options: Options, paths: _core.Paths, *finished: _core.Handle) -> _core.Found:
        return _core.orbits(self._built.draft, self._built.failures, options, paths, *finished)

    def scene(self, orbit: int) -> Scene:
        """A scene that runs once round the orbit with this number."""
        index = range(self.summary["count"])[orbit]
        return self._built.source._derived(_core.orbit_draft(self._handle, index), f"orbit-{index}")


def orbits(
    scene: SceneLike,
    *,
    bounces: int | None = None,
    vary: Variation | None = None,
    section: Path | None = None,
    save: Path | None = None,
    output: Outputs = None,
    threads: int | None = None,
    set: Settings = None,
    **keys: Any,
) -> Orbits:
    """Finds the prime periodic orbits with up to so many `bounces`, as `carom orbits` does.

    `save` is a folder for their scene files. `set` and other keywords are as in Scene.
    """
    result = Orbits(
        partial(Built, Scene(scene, set, **keys)),
        {"bounces": bounces, "vary": variation("vary", vary), "threads": threads},
    )
    result._compute({"section": text(section), "folder": text(save)}, paths(output), "table")
    return result
