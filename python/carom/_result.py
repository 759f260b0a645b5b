"""What the results of all commands share."""

from __future__ import annotations

import json
import pathlib
import pickle
import tempfile
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any, Callable, NoReturn

from . import _core
from ._arrays import Floats, Table, unpacked
from ._errors import SceneError
from ._scene import Built
from ._values import Options, Path, paths, text

if TYPE_CHECKING:
    import pandas


def _refuse(message: str) -> NoReturn:
    raise SceneError(message)


class Result:
    """What a command found. It can be pickled, and shows as its picture in Jupyter."""

    ending: str | None  # why the physics ended some of the work early

    def __init__(self, build: Callable[[], Built], options: Options) -> None:
        self._build = build
        self._options = options  # those that decide the numbers
        self._tables: dict[str, Table] = {}

    def _call(self, options: Options, paths: _core.Paths, *finished: _core.Handle) -> _core.Found:
        """Runs the command, or only writes the files of a finished one."""
        raise NotImplementedError

    @cached_property
    def _json(self) -> str:
        """The summary, for a command that leaves it until it is asked for."""
        raise NotImplementedError

    def _compute(self, extras: Options, paths: _core.Paths, *tables: str) -> _core.Found:
        found = self._call({**self._options, **extras}, paths)
        self.ending = found.get("ending")
        if "summary" in found:
            vars(self)["_json"] = found["summary"]
        self._tables = {name: unpacked(found[name]) for name in tables if found[name]}
        vars(self)["_handle"] = found["handle"]
        return found

    # A pickle leaves out these two, and they are made again if they are needed.
    @cached_property
    def _built(self) -> Built:
        return self._build()

    @cached_property
    def _handle(self) -> _core.Handle:
        handle: _core.Handle = self._call(self._options, ())["handle"]
        return handle

    def __getstate__(self) -> dict[str, Any]:
        state = {k: v for k, v in vars(self).items() if k not in ("_built", "_handle")}
        state["_json"] = self._json
        try:
            pickle.dumps(self._build)
        except (pickle.PicklingError, AttributeError, TypeError):
            cause = "the scene had a function that cannot be pickled, so only the numbers were"
            state["_build"] = partial(_refuse, cause)
        return state

    def _kept(self, name: str) -> Table:
        if name not in self._tables:
            raise AttributeError(f"the result has no {name}; ask for that with {name}=True")
        return self._tables[name]

    @cached_property
    def summary(self) -> dict[str, Any]:
        """What the command prints with --json."""
        summary: dict[str, Any] = json.loads(self._json)
        return summary

    @property
    def table(self) -> Table:
        """A structured array with the columns of the command's CSV."""
        return self._kept("table")

    def to_pandas(self, name: str = "table") -> pandas.DataFrame:
        """The table as a DataFrame, or another one, such as "events"."""
        import pandas

        return pandas.DataFrame(getattr(self, name).ravel())

    def save(self, *output: Path, **files: Path) -> None:
        """Writes what -o would. A keyword is another of the command's files, such as `section`."""
        if not output and not files:
            raise SceneError("save needs a path, such as 'picture.png'")
        named = {name: text(path) for name, path in files.items()}
        finished = [self._handle] if "_handle" in vars(self) else []
        self._call({**self._options, **named}, paths(output), *finished)

    @cached_property
    def _png(self) -> bytes:
        with tempfile.TemporaryDirectory() as folder:
            path = pathlib.Path(folder, "picture.png")
            self.save(path)
            return path.read_bytes()

    def _repr_png_(self) -> bytes:
        return self._png

    def __repr__(self) -> str:
        figures = (f"{k}={v:.6g}" for k, v in self.summary.items() if type(v) in (int, float))
        return f"<carom.{' '.join([type(self).__name__, *figures])}>"


class ResultOfScene(Result):
    """The result of a command on one scene."""

    def outlines(self, time: float | None = None, tolerance: float = 0) -> list[Floats]:
        """The walls at a time, by default the start, as an (n, 2) array for each shape.

        Chords stray at most `tolerance` from a curve; 0 is a ten-thousandth of the scene's size.
        """
        return self._built.outlines(time, tolerance)
