"""Balls and rays in reflective rooms.

>>> result = carom.run("rotating-octagon", every=0.1, set={"room.spin": 1})
>>> result.t, result.position, result.summary

Each command of the program is a function here. docs/python.md describes them.
"""

from . import _core
from ._compare import Comparison, compare
from ._ensemble import Ensemble, ensemble
from ._errors import CutShortWarning, MachineError, SceneError
from ._explore import Exploration, explore
from ._map import Map, map
from ._orbits import Orbits, orbits
from ._result import Result
from ._run import Run, run
from ._scene import Scene, examples
from ._simulation import Simulation
from ._values import Brief

__version__ = _core.VERSION
__all__ = [
    "Brief",
    "Comparison",
    "CutShortWarning",
    "Ensemble",
    "Exploration",
    "MachineError",
    "Map",
    "Orbits",
    "Result",
    "Run",
    "Scene",
    "SceneError",
    "Simulation",
    "compare",
    "ensemble",
    "examples",
    "explore",
    "map",
    "orbits",
    "run",
]
