"""carom.run: one scene."""

from __future__ import annotations

from functools import cached_property, partial
from typing import Any

import numpy as np

from . import _core
from ._arrays import Floats, Table, floats, joined
from ._errors import warn_of
from ._result import ResultOfScene
from ._scene import Built, Scene, SceneLike, Settings
from ._values import Options, Outputs, Path, kept_or_written, paths, text


class Run(ResultOfScene):
    """Every ball at each sample, in the lab's frame."""

    t: Floats  # (samples,)
    position: Floats  # (samples, balls, 2)
    velocity: Floats
    energy: Floats  # (samples, balls)
    mass: Floats  # (balls,)
    radius: Floats

    def _call(self, options: Options, paths: _core.Paths, *finished: _core.Handle) -> _core.Found:
        # Its files are written as it goes, which takes longer than the physics itself.
        built, options = self._built, dict(options)
        keeps_section = options.pop("keeps_section", False)
        return _core.run(built.scene, built.draft, built.failures, options, paths, keeps_section)

    @cached_property
    def _json(self) -> str:
        return _core.summary(self._handle, self._built.failures)

    def _sample(self, extras: Options, paths: _core.Paths) -> None:
        found = self._compute(extras, paths, "events", "section")
        self.mass, self.radius = np.frombuffer(_core.ball_sizes(self._handle)).reshape(-1, 2).T
        self.t, position, velocity, energy = (floats(block) for block in found["samples"])
        shape = (len(self.t), len(self.mass))
        self.position, self.velocity = position.reshape(*shape, 2), velocity.reshape(*shape, 2)
        self.energy = energy.reshape(shape)

    @property
    def table(self) -> Table:
        """A structured array with a row for every ball at every sample."""
        (x, y), (vx, vy) = np.moveaxis(self.position, 2, 0), np.moveaxis(self.velocity, 2, 0)
        columns = {"t": self.t[:, None], "ball": np.arange(len(self.mass))}
        return joined({**columns, "x": x, "y": y, "vx": vx, "vy": vy, "energy": self.energy})

    @property
    def events(self) -> Table:
        """With events=True: every crossing, bounce and collision."""
        return self._kept("events")

    @property
    def section(self) -> Table:
        """With section=True: the Poincare section."""
        return self._kept("section")

    def continuation(self) -> Scene:
        """A scene that begins where this run ended."""
        return self._built.continuation(self._handle)


def run(
    scene: SceneLike,
    *,
    every: float | None = None,
    samples: bool = True,
    events: bool | Path = False,
    section: bool | Path = False,
    section_axes: str | None = None,
    bounces: float | None = None,
    collisions: float | None = None,
    lyapunov: bool = False,
    spectrum: bool = False,
    save: Path | None = None,
    output: Outputs = None,
    threads: int | None = None,
    set: Settings = None,
    **keys: Any,
) -> Run:
    """Runs a scene, as `carom run` does, with a sample `every` so long or about 1,000 of them.

    `events` and `section` are kept if True, and written if a path. `bounces` or `collisions` ends
    the run at that one. `samples=False` keeps none. `set` and other keywords are as in Scene.
    """
    described = Scene(scene, set, **keys)
    options: Options = {
        "every": every,
        "section_axes": text(section_axes),
        "bounces": bounces,
        "collisions": collisions,
        "ignore_time": not described._sets_time,
        "lyapunov": lyapunov,
        "spectrum": spectrum,
        "threads": threads,
    }
    extras = kept_or_written(samples=bool(samples), events=events, section=section)
    result = Run(partial(Built, described), options)
    result._sample({**extras, "save": text(save)}, paths(output))
    warn_of(result.ending)
    return result
