"""carom.ensemble: one scene from many starts."""

from __future__ import annotations

import os
from functools import partial
from typing import Any

from numpy.typing import ArrayLike

from . import _core
from ._arrays import Table
from ._errors import SceneError, warn_of
from ._result import ResultOfScene
from ._scene import Built, Scene, SceneLike, Settings
from ._values import (
    Options,
    Outputs,
    Path,
    as_floats,
    box,
    by_columns,
    choice,
    kept_or_written,
    paths,
    text,
)


class Ensemble(ResultOfScene):
    """A `table` with a row for each member, and the others that were asked for."""

    _starts: bytes | None = None

    def _call(self, options: Options, paths: _core.Paths, *finished: _core.Handle) -> _core.Found:
        built = self._built
        return _core.ensemble(
            built.scene, built.draft, built.failures, options, paths, self._starts, *finished
        )

    @property
    def energy(self) -> Table:
        """With energy=True: the members' mean energy against time."""
        return self._kept("energy")

    @property
    def density(self) -> Table:
        """With density=True: where they spend their time, as (rows, columns) of x, y, density."""
        return self._kept("density")

    @property
    def section(self) -> Table:
        """With section=True: the Poincare section."""
        return self._kept("section")

    @property
    def survival(self) -> Table:
        """With survival=True: the share not yet absorbed against time."""
        return self._kept("survival")

    @property
    def spread(self) -> Table:
        """With spread=True: the mean square displacement against time."""
        return self._kept("spread")


def _states(starts: Any) -> bytes:
    wanted = "an array of shape (n, 4), with a row of x, y, vx, vy for each member"
    array = as_floats("starts", by_columns("starts", starts, ["x", "y", "vx", "vy"]), wanted)
    if array.ndim != 2 or array.shape[1] != 4 or not len(array):
        raise SceneError(f"starts needs {wanted}, not one of shape {array.shape}")
    return array.tobytes()


def ensemble(
    scene: SceneLike,
    *,
    count: float | None = None,
    region: ArrayLike | None = None,
    starts: ArrayLike | Path | None = None,
    lyapunov: bool = False,
    spectrum: bool = False,
    table: bool = True,
    energy: bool | Path = False,
    density: bool | Path = False,
    survival: bool | Path = False,
    spread: bool | Path = False,
    section: bool | Path = False,
    section_axes: str | None = None,
    section_points: float | None = None,
    lanes: str = "auto",
    checkpoint: Path | None = None,
    output: Outputs = None,
    threads: int | None = None,
    set: Settings = None,
    **keys: Any,
) -> Ensemble:
    """Runs a scene from `count` random starts, or from given `starts`, as `carom ensemble` does.

    `energy`, `density`, `survival`, `spread` and `section` are kept if True, and written if a path.
    `table=False` keeps no members. `set` and other keywords are as in Scene.
    """
    if starts is not None and count is not None:
        raise SceneError("starts has a member for each row, so leave out count")
    options: Options = {
        "count": count,
        "region": box("region", region),
        "lyapunov": lyapunov,
        "spectrum": spectrum,
        "section_axes": text(section_axes),
        "section_points": section_points,
        "lanes": choice("lanes", lanes, _core.LANES),
        "threads": threads,
    }
    result = Ensemble(partial(Built, Scene(scene, set, **keys)), options)
    if isinstance(starts, (str, os.PathLike)):
        options["starts_file"] = text(os.path.abspath(starts))
    elif starts is not None:
        result._starts = _states(starts)
    tables = dict(energy=energy, density=density, survival=survival, spread=spread, section=section)
    extras = kept_or_written(members=bool(table), **tables)
    extras["checkpoint"] = text(checkpoint)
    found = result._compute(extras, paths(output), "table", *tables)
    if found["density"]:
        result._tables["density"] = result.density.reshape(-1, found["density_columns"])
    warn_of(result.ending)
    return result
