from __future__ import annotations

import csv
import json
import shlex
import subprocess
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

TOP = Path(__file__).resolve().parents[2]

# The ball meets the right wall at t = 1, and a wall every 2 after that.
SQUARE: dict[str, Any] = {
    "room": {"vertices": [(-1, -1), (1, -1), (1, 1), (-1, 1)]},
    "stiffness": "hard",
    "balls": [{"position": (0, 0), "velocity": (1, 0)}],
    "time": 10,
}
DOOR: dict[str, Any] = {
    "room": {"box": [2, 2], "edges": {"right": {"surface": "absorb", "label": "Tür 🚪"}}},
    "balls": [{"position": (0, 0), "velocity": (1, 0.3)}],
    "time": 10,
}


def program(command: str) -> Any:
    """The summary that `carom COMMAND --json` prints."""
    return json.loads(subprocess.check_output(["carom", *shlex.split(command), "--json"]))


def scene_file(scene: dict[str, Any]) -> str:
    Path("scene.json").write_text(json.dumps(scene))
    return "scene.json"


def assert_same_table(table: NDArray[Any], path: str) -> None:
    with open(path, encoding="utf-8", newline="") as file:
        names, *rows = csv.reader(file)
    assert table.dtype.names == tuple(names)
    assert table.size == len(rows) > 0
    for name, cells in zip(names, zip(*rows)):
        column = table[name].ravel()
        np.testing.assert_array_equal(column, np.array(cells).astype(column.dtype.type), name)


def is_png(content: bytes) -> bool:
    return content.startswith(b"\x89PNG") and len(content) > 5000
