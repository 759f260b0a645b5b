"""carom.map: one figure of the summary, against one or two keys."""

from __future__ import annotations

from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._arrays import Table, joined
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

    def _call(self, options: Options, paths: _core.Paths, *finished: _core.Handle) -> _core.Found:
        return _core.map(self._built.draft, self._built.failures, options, paths, *finished)

    @property
    def table(self) -> Table:
        """A structured array with a row for each cell."""
        columns = {self.summary["x_key"]: self.x}
        if self.y is not None:
            columns[self.summary["y_key"]] = self.y[:, None]
        measure = self.summary["measure"]
        columns[f"{measure} at the end" if measure in columns else measure] = self.values
        return joined(columns if self.errors is None else {**columns, "error": self.errors})


def _array(items: list[Any]) -> NDArray[Any]:
    objects = np.array(items, dtype=object)
    return objects if any(isinstance(item, str) for item in objects.flat) else objects.astype(float)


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
    result._compute({"checkpoint": text(checkpoint)}, paths(output))
    summary = result.summary
    result.x, result.values = _array(summary["x"]), _array(summary["values"])
    result.y, result.errors = (
        _array(summary[k]) if k in summary else None for k in ("y", "errors")
    )
    if summary["failed"]:
        share = f"{summary['failed']} of {result.values.size}"
        result.ending = f"{share} cells cannot run. The first has {summary['failure']}"
    warn_of(result.ending)
    return result
