"""carom.compare: several scenes from the same start."""

from __future__ import annotations

import copy
import os
from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np

from . import _core
from ._arrays import Floats, unpacked
from ._errors import SceneError, warn_of
from ._result import Result
from ._run import Run
from ._scene import Built, Scene, SceneLike, Settings
from ._values import Options, Outputs, Path, Variation, paths, text, variation


class _BuiltTogether(Built):
    """The first of several scenes, with all of them."""

    def __init__(self, scenes: Sequence[Scene]) -> None:
        super().__init__(scenes[0])
        self.others = [Built(scene, self.failures) for scene in scenes[1:]]


class Comparison(Result):
    """A `table` with a row for each run. A run's number or name gives it as a Run."""

    t: Floats  # (readings,)
    energy: Floats  # (runs, readings)
    separation: Floats  # from the first run

    _files: list[bytes]
    _names: tuple[bytes, ...]
    _vary: bytes

    def _call(self, options: Options, paths: _core.Paths, *finished: _core.Handle) -> _core.Found:
        first = self._built
        assert isinstance(first, _BuiltTogether)
        drafts = [(each.draft, name) for each, name in zip([first, *first.others], self._files)]
        return _core.compare(
            drafts, first.failures, options, paths, self._vary, self._names, *finished
        )

    def _build_run(self, index: int) -> Built:
        built = copy.copy(self._built)
        built.checked = _core.compared_run(self._handle, index)[0]
        return built

    @property
    def names(self) -> list[str]:
        return [str(name) for name in self.table["run"]]

    def __len__(self) -> int:
        return len(self.table)

    def __iter__(self) -> Iterator[Run]:
        return (self[index] for index in range(len(self)))

    def __getitem__(self, run: int | str) -> Run:
        if isinstance(run, str) and run not in self.names:
            raise KeyError(f"no run is called {run!r}; choose from {self.names}")
        index = self.names.index(run) if isinstance(run, str) else range(len(self))[run]
        options = {name: self._options[name] for name in ("every", "threads")}
        result = _ComparedRun(partial(self._build_run, index), options)
        result._sample({"keeps_samples": True}, ())
        return result


class _ComparedRun(Run):
    """The library has the scene of such a run, but not its draft."""

    def _call(self, options: Options, paths: _core.Paths, *finished: _core.Handle) -> _core.Found:
        return _core.run(self._built.scene, None, self._built.failures, options, paths, False)

    def continuation(self) -> Scene:
        raise SceneError("a run of a comparison has no continuation; use carom.run for that")


def compare(
    *scenes: SceneLike | Sequence[SceneLike],
    vary: Variation | None = None,
    name: str | Sequence[str] = (),
    own_starts: bool = False,
    every: float | None = None,
    table: Path | None = None,
    output: Outputs = None,
    threads: int | None = None,
    set: Settings = None,
    **keys: Any,
) -> Comparison:
    """Runs several scenes from one start, as `carom compare` does.

    A single scene is run with each value of `vary`, such as ("room.spin", [0, 0.5]), or else held
    still and moving. `name` names the runs, in order. `set` and other keywords are as in Scene.
    """
    given: list[Any] = [
        each for some in scenes for each in (some if isinstance(some, (list, tuple)) else [some])
    ]
    if not given or (vary is not None and len(given) > 1):
        raise SceneError("vary takes a single scene" if given else "compare needs a scene")
    result = Comparison(
        partial(_BuiltTogether, [Scene(scene, set, **keys) for scene in given]),
        {"own_starts": own_starts, "every": every, "threads": threads},
    )
    result._files = [os.fsencode(s) if isinstance(s, (str, os.PathLike)) else b"" for s in given]
    result._names = paths(name)
    result._vary = variation("vary", vary) or b""
    result._compute({"table": text(table)}, paths(output), "table")
    runs = [unpacked(_core.compared_run(result._handle, i)[1]) for i in range(len(result))]
    result.t = runs[0]["t"]
    result.energy = np.array([readings["energy"] for readings in runs])
    result.separation = np.array([readings["separation"] for readings in runs])
    warn_of(result.ending)
    return result
