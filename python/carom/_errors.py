"""The library's statuses, as exceptions and a warning."""

from __future__ import annotations

import warnings


class SceneError(ValueError):
    """A mistake in a scene or an option."""

    __module__ = "carom"


class MachineError(RuntimeError):
    """The machine let the work down: its memory, its disk or gnuplot."""

    __module__ = "carom"


class CutShortWarning(UserWarning):
    """The physics ended some of the work early. All that the result holds is valid."""

    __module__ = "carom"


def warn_of(ending: str | None) -> None:
    """Warns at the line that called the caller."""
    if ending:
        warnings.warn(ending, CutShortWarning, stacklevel=3)
