"""Times the package beside the C calls, in CPU time, and prints the figures as JSON."""

from __future__ import annotations

import json
import subprocess
import sys
import time
from pathlib import Path
from typing import Callable

import numpy as np

import carom

TRIES = int(sys.argv[1])
SHORT_RUNS = 2000


def seconds(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


def over_c(command: str, duration: float, option: str, value: float) -> float:
    path = Path("scene.yaml")
    path.write_text(carom.Scene("stadium", time=duration).text)
    call, line = getattr(carom, command), ["bench_call", command, str(path), str(value)]
    ours, theirs = [], []
    for _ in range(TRIES):
        ours.append(seconds(lambda: call(path, threads=1, **{option: value}).summary))
        theirs.append(float(subprocess.check_output(line)))
    return min(ours) / min(theirs)


def short_runs() -> None:
    for angle in np.linspace(0.1, 1, SHORT_RUNS):
        ball = {"position": (0.1, 0), "velocity": (np.cos(angle), np.sin(angle))}
        scene = {"room": {"regular": 8}, "stiffness": "hard", "balls": [ball]}
        assert carom.run(scene, bounces=10).summary["bounces"] == 10


figures = {
    "run": over_c("run", 2e7, "every", 2e4),
    "ensemble": over_c("ensemble", 100, "count", 1e6),
    "samples": over_c("run", 1e6, "every", 0.1),
    "short": min(seconds(short_runs) for _ in range(TRIES)) / SHORT_RUNS * 1e6,
}
print(json.dumps(figures))
