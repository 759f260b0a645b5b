"""The extension's memory as NumPy arrays."""

from __future__ import annotations

from collections.abc import Mapping
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _core

Floats = NDArray[np.float64]
Table = NDArray[Any]  # a structured array


class _Memory:
    """The base of an array, which keeps the memory's owner alive."""

    def __init__(self, block: _core.Block) -> None:
        address, size, self._owner = block
        self.__array_interface__ = {
            "version": 3,
            "data": (address, False),
            "shape": (size // 8,),
            "typestr": "=f8",
        }


def floats(block: _core.Block) -> Floats:
    return np.asarray(_Memory(block)) if block[1] else np.empty(0)


@lru_cache
def _row_type(columns: _core.Columns) -> np.dtype[Any]:
    return np.dtype([(name, "f8" if kind == "f" else "i8") for name, kind in columns])


def joined(columns: Mapping[str, NDArray[Any]]) -> Table:
    """The table of columns that broadcast to one shape."""
    shape = np.broadcast_shapes(*(column.shape for column in columns.values()))
    table = np.empty(shape, [(name, column.dtype) for name, column in columns.items()])
    for name, column in columns.items():
        table[name] = column
    return table.ravel()


def unpacked(packed: _core.Packed) -> Table:
    columns, block, words = packed
    rows: Table = floats(block).view(_row_type(columns))
    if not words:
        return rows

    def texts(places: NDArray[Any]) -> Any:
        used = np.bincount(places, minlength=len(words))  # only these set the column's width
        return np.array([word if used[i] else "" for i, word in enumerate(words)])[places]

    return joined({n: texts(rows[n]) if kind == "U" else rows[n] for n, kind in columns})
