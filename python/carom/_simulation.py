"""A scene that the caller steps."""

from __future__ import annotations

import json
import threading
from collections.abc import Iterable
from typing import Any, NoReturn

import numpy as np
from numpy.typing import ArrayLike

from . import _core
from ._arrays import Floats, Table, unpacked
from ._errors import SceneError, warn_of
from ._scene import Built, Scene, SceneLike, Settings
from ._values import as_floats, choice


class _Turn:
    """Lets threads take turns at a simulation, and keeps its own functions of time out of it."""

    def __init__(self) -> None:
        self._lock = threading.RLock()
        self._is_taken = False

    def __enter__(self) -> None:
        self._lock.acquire()
        if self._is_taken:
            self._lock.release()
            raise SceneError("a function of time cannot use the simulation that it moves")
        self._is_taken = True

    def __exit__(self, *exception: object) -> None:
        self._is_taken = False
        self._lock.release()


class Simulation:
    """A scene at one instant, which steps on, and whose balls can be read and set.

    With `stop_at`, a kind of event such as "bounce" or several, each advance returns just after
    the first such event. With `events`, each keeps its own. `set` and other keywords are as in
    Scene. The arrays are read-only copies, with a row for each ball.
    """

    def __init__(
        self,
        scene: SceneLike,
        *,
        stop_at: str | Iterable[str] = (),
        events: bool = False,
        lyapunov: bool = False,
        spectrum: bool = False,
        threads: int | None = None,
        set: Settings = None,
        **keys: Any,
    ) -> None:
        kinds = [stop_at] if isinstance(stop_at, str) else stop_at
        self._options = {
            "stop_at": sum({choice("stop_at", kind, _core.EVENT_KINDS) for kind in kinds}),
            "keeps_events": events,
            "lyapunov": lyapunov,
            "spectrum": spectrum,
            "threads": threads,
        }
        built = self._built = Built(Scene(scene, set, **keys))
        self._handle = _core.new_simulation(built.scene, built.failures, self._options)
        self._turn = _Turn()
        self.ending: str | None = None  # why the physics ended it
        self.mass, self.radius = np.frombuffer(_core.ball_sizes(self._handle)).reshape(-1, 2).T

    def _cloned_handle(self) -> _core.Handle:
        built = self._built
        return _core.new_simulation(built.scene, built.failures, self._options, self._handle)

    def _advance(self, time: float) -> None:
        with self._turn:
            # An exception in a function leaves the library with no value, and no way on.
            before = self._cloned_handle() if self._built.contexts else self._handle
            try:
                self.ending = _core.advance(self._handle, self._built.failures, time)
            except BaseException:
                self._handle = before
                raise

    def advance(self, time: float | None = None) -> None:
        """Runs on to a time, by default the scene's own. Any cutting gives the same bits."""
        self._advance(_core.scene_span(self._built.scene)[1] if time is None else time)
        warn_of(self.ending)

    def step(self, duration: float) -> None:
        """Runs on for so long."""
        self._advance(self.time + duration)
        warn_of(self.ending)

    @property
    def time(self) -> float:
        with self._turn:
            return _core.time_now(self._handle)

    def _states(self) -> Floats:
        with self._turn:
            return np.frombuffer(_core.states(self._handle, self._built.failures))

    @property
    def position(self) -> Floats:
        return self._states()[: 2 * len(self.mass)].reshape(-1, 2)

    @property
    def velocity(self) -> Floats:
        return self._states()[2 * len(self.mass) : 4 * len(self.mass)].reshape(-1, 2)

    @property
    def energy(self) -> Floats:
        return self._states()[4 * len(self.mass) :]

    @property
    def events(self) -> Table:
        """With events=True: those of the last advance, with the columns of the events CSV."""
        if not self._options["keeps_events"]:
            raise AttributeError("the simulation keeps no events; ask for them with events=True")
        with self._turn:
            return unpacked(_core.last_events(self._handle))

    @property
    def summary(self) -> dict[str, Any]:
        """As that of a run that ends now."""
        with self._turn:
            summary: dict[str, Any] = json.loads(_core.summary(self._handle, self._built.failures))
        return summary

    def set_ball(
        self, ball: int, position: ArrayLike | None = None, velocity: ArrayLike | None = None
    ) -> None:
        """Moves a ball, now. A place behind a mirror or in another disc is refused."""
        count = len(self.mass)
        if not -count <= ball < count:
            raise SceneError(f"there is no ball {ball}; the scene has {count}, numbered from 0")
        state = [
            self.position[ball] if position is None else as_floats("position", position, "(x, y)"),
            self.velocity[ball] if velocity is None else as_floats("velocity", velocity, "(x, y)"),
        ]
        if any(vector.shape != (2,) for vector in state):
            raise SceneError("a position and a velocity are each (x, y)")
        with self._turn:
            _core.set_ball(self._handle, self._built.failures, ball % count, state[0], state[1])

    def outlines(self, time: float | None = None, tolerance: float = 0) -> list[Floats]:
        """The walls at a time, by default now, as an (n, 2) array for each shape."""
        return self._built.outlines(self.time if time is None else time, tolerance)

    def continuation(self) -> Scene:
        """A scene that begins where this stands."""
        with self._turn:
            return self._built.continuation(self._handle)

    def clone(self) -> Simulation:
        """A copy that goes on with the same bits as this would."""
        twin = object.__new__(type(self))
        with self._turn:
            vars(twin).update(vars(self), _handle=self._cloned_handle(), _turn=_Turn())
        return twin

    def __copy__(self) -> Simulation:
        return self.clone()

    def __deepcopy__(self, memo: object) -> Simulation:
        return self.clone()

    def __reduce__(self) -> NoReturn:
        raise TypeError("a Simulation cannot be pickled, but its continuation() can")

    def __repr__(self) -> str:
        return f"<carom.Simulation time={self.time:.6g} balls={len(self.mass)}>"
