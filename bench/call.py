"""Times one call of the package, as bench/call.c does in C, and prints the CPU seconds.

With no arguments, it times a ten-bounce run of a new dict.
"""

from __future__ import annotations

import sys
import time

import numpy as np

import carom

SHORT_RUNS = 2000


def call(command: str, scene: str, value: str) -> None:
    if command == "map":
        carom.map(scene, x=value, measure="balls.0.x", threads=1)
    else:
        option = {"run": "every", "ensemble": "count", "orbits": "bounces"}[command]
        assert getattr(carom, command)(scene, threads=1, **{option: float(value)}).summary


def short_runs() -> None:
    for angle in np.linspace(0.1, 1, SHORT_RUNS):
        ball = {"position": (0.1, 0), "velocity": (np.cos(angle), np.sin(angle))}
        scene = {"room": {"regular": 8}, "stiffness": "hard", "balls": [ball]}
        assert carom.run(scene, bounces=10).summary["bounces"] == 10


start = time.process_time()
if sys.argv[1:]:
    call(*sys.argv[1:])
    print(time.process_time() - start)
else:
    short_runs()
    print((time.process_time() - start) / SHORT_RUNS)
