"""carom.map: one figure of the summary, against one or two keys."""

from __future__ import annotations

from functools import cached_property, partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._arrays import Floats, Table, floats, joined
from ._errors import warn_of
from ._result import ResultOfScene
from ._scene import Built, Scene, SceneLike, Settings
from ._values import Options, Outputs, Path, Variation, box, paths, text, variation


class Map(ResultOfScene):
    """`values` has a row for each y, and NaN where a cell has no number.

    An array that holds a text, such as the label of a door, is of Python objects.
    """

    x: NDArray[Any]
    y: NDArray[Any] | None
    values: NDArray[Any]
    errors: NDArray[Any] | None  # of an ensemble's means and shares

    _measure: str
    _keys: list[str]

    def _call(self, options: Options, paths: _core.Paths, *finished: _core.Handle) -> _core.Found:
        return _core.map(self._built.draft, self._built.failures, options, paths, *finished)

    @cached_property
    def _json(self) -> str:
        return _core.map_json(self._handle)

    @property
    def table(self) -> Table:
        """A structured array with a row for each cell."""
        columns = {self._keys[0]: self.x}
        if self.y is not None:
            columns[self._keys[1]] = self.y[:, None]
        measure = self._measure
        columns[f"{measure} at the end" if measure in columns else measure] = self.values
        return joined(columns if self.errors is None else {**columns, "error": self.errors})


def _mixed(numbers: Floats, texts: ArrayLike) -> NDArray[Any]:
    """With the texts in the places of the NaNs."""
    objects = numbers.astype(object)
    objects[np.isnan(numbers)] = texts
    return objects


def _axis(numbers: bytearray, texts: list[str]) -> NDArray[Any]:
    return _mixed(np.frombuffer(numbers), texts) if texts else np.frombuffer(numbers)


def _cells(found: _core.Found) -> NDArray[Any]:
    values = floats(found["values"]).copy()
    if not found["categories"]:
        return values
    places = np.frombuffer(found["category_of"], np.intc)[np.isnan(values)]
    return _mixed(values, np.array([*found["categories"], None], dtype=object)[places])


def map(
    scene: SceneLike,
    *,
    x: Variation,
    y: Variation | None = None,
    measure: str,
    count: float | None = None,
    region: ArrayLike | None = None,
    checkpoint: Path | None = None,
    output: Outputs = None,
    threads: int | None = None,
    set: Settings = None,
    **keys: Any,
) -> Map:
    """Measures a path of the summary for each value of one or two keys, as `carom map` does.

    `x` and `y` are such as ("room.spin", [0, 0.5]) or "room.spin=0:1:21". With `count`, each cell
    is an ensemble. `set` and other keywords are as in Scene.
    """
    options: Options = {
        "x": variation("x", x),
        "y": variation("y", y),
        "measure": text(measure),
        "count": count,
        "region": box("region", region),
        "threads": threads,
    }
    result = Map(partial(Built, Scene(scene, set, **keys)), options)
    found = result._compute({"checkpoint": text(checkpoint)}, paths(output))
    axes = [found[name] for name in "xy" if found[name]]
    result._measure, result._keys = measure, [key for key, *_ in axes]
    result.x = _axis(*found["x"][1:])
    result.y = _axis(*found["y"][1:]) if found["y"] else None
    shape = (-1,) if result.y is None else (len(result.y), -1)
    errors = floats(found["errors"])
    result.values = _cells(found).reshape(shape)
    result.errors = errors.reshape(shape).copy() if errors.size else None
    if found["failed"]:
        share = f"{found['failed']} of {result.values.size}"
        result.ending = f"{share} cells cannot run. The first has {found['failure']}"
    warn_of(result.ending)
    return result
