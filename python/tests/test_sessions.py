"""Living in a long session: Ctrl-C, threads, processes and memory."""

from __future__ import annotations

import contextlib
import ctypes
import gc
import math
import multiprocessing
import os
import pickle
import signal
import sys
import threading
import weakref
from pathlib import Path
from typing import Any, Callable

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from support import DOOR, SQUARE, assert_same_table

import carom

ENDLESS: dict[str, Callable[[], object]] = {
    "run": lambda: carom.run("stadium", time=1e11, output="left.csv"),
    "pile": lambda: carom.run("galton", time=1e7, set={"restitution": 0.99}),
    "function": lambda: carom.run(SQUARE, time=1e7, set={"room.angle": math.sin}),
    "ensemble": lambda: carom.ensemble("stadium", time=1e11),
    "compare": lambda: carom.compare("rotating-octagon", time=1e10),
    "explore": lambda: carom.explore(time=1e10),
    "map": lambda: carom.map("stadium", x="seed=1,2", measure="bounces", time=1e11),
    "orbits": lambda: carom.orbits("cardioid", bounces=24),
    "simulation": lambda: carom.Simulation("stadium").advance(1e11),
}


# The timer's thread runs only if the lock is free, and the work ends only if it is stopped.
@pytest.mark.parametrize("name", ENDLESS)
def test_ctrl_c_stops_the_work(name: str) -> None:
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job ignores it
    threading.Timer(0.2, os.kill, (os.getpid(), signal.SIGINT)).start()
    with pytest.raises(KeyboardInterrupt):
        ENDLESS[name]()
    assert not os.listdir()
    assert carom.run(SQUARE).summary["bounces"] == 5


def test_an_interrupted_simulation_goes_on() -> None:
    def interrupt(*_: object) -> None:
        raise TimeoutError

    simulation, calm = carom.Simulation("stadium"), carom.Simulation("stadium")
    signal.signal(signal.SIGALRM, interrupt)
    signal.setitimer(signal.ITIMER_REAL, 0.05)
    with pytest.raises(TimeoutError):
        simulation.advance(1e11)
    simulation.step(10)
    calm.advance(simulation.time)
    assert simulation.summary == calm.summary


JOBS: dict[str, Callable[[], Any]] = {
    "run": lambda: carom.run(DOOR, every=1, events=True, section=True),
    "function": lambda: carom.run(SQUARE, set={"room.angle": math.sin}, time=0.5, every=1),
    "ensemble": lambda: carom.ensemble(DOOR, count=8, threads=2, energy=True, survival=True),
    "compare": lambda: carom.compare(SQUARE, vary="time=1,2", threads=2, every=1),
    "compared": lambda: carom.compare(SQUARE, "triangle", every=1)[1],
    "explore": lambda: carom.explore(count=1, time=1),
    "map": lambda: carom.map(SQUARE, x="time=1,2", measure="bounces"),
    "orbits": lambda: carom.orbits(SQUARE, bounces=1),
}


def do(job: str) -> Any:
    return JOBS[job]()


@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_results_come_back_from_other_processes(method: str) -> None:
    here = [do(job) for job in JOBS]
    with multiprocessing.get_context(method).Pool(2) as pool:
        there = pool.map(do, JOBS)
    for mine, theirs in zip(here, there):
        assert (theirs.summary, theirs.table.tobytes()) == (mine.summary, mine.table.tobytes())
        mine.save("mine.csv")
        theirs.save("theirs.csv")
        assert Path("theirs.csv").read_text() == Path("mine.csv").read_text()


def test_a_lambda_costs_a_pickle_only_its_scene() -> None:
    result = carom.run(SQUARE, set={"room.angle": lambda t: t})
    copied = pickle.loads(pickle.dumps(result))
    result.save("a.csv")
    assert_same_table(copied.table, "a.csv")
    with pytest.raises(carom.SceneError, match="cannot be pickled"):
        copied.save("b.csv")


def test_an_array_outlives_its_result() -> None:
    result, members = carom.run("stadium", every=1e-3), carom.ensemble("stadium", count=5000)
    views = [result.position[:, 0, 0], members.table["x"]]
    copies = [view.copy() for view in views]
    del result, members
    gc.collect()
    carom.run("sinai", every=1e-3)
    for view, copy in zip(views, copies):
        assert_array_equal(view, copy)


def test_a_cycle_through_a_function_is_collected() -> None:
    class Piston:
        def __init__(self) -> None:
            self.result = carom.run(SQUARE, set={"room.angle": self.angle}, time=1)

        def angle(self, t: float) -> float:
            return t

    piston = weakref.ref(Piston())
    gc.collect()
    assert piston() is None


class MallocInfo(ctypes.Structure):
    _fields_ = (("figures", ctypes.c_size_t * 10),)


def memory_in_use() -> tuple[int, int]:
    """The bytes that malloc has handed out, and the blocks that Python has."""
    mallinfo2 = ctypes.CDLL(None).mallinfo2
    mallinfo2.restype = MallocInfo
    gc.collect()
    figures = mallinfo2().figures
    return figures[4] + figures[7], sys.getallocatedblocks()


def step_and_fail() -> None:
    simulation = carom.Simulation(SQUARE, events=True).clone()
    simulation.step(2)
    assert len(simulation.events) == len(simulation.outlines()) == len(simulation.position)
    assert simulation.continuation().text
    with contextlib.suppress(ZeroDivisionError):
        carom.run(SQUARE, set={"room.angle": lambda t: 1 / (t < 0.1)}, section=True)
    with contextlib.suppress(carom.SceneError):
        carom.ensemble(SQUARE, starts=np.full((1, 4), 9))


def leaks(work: Callable[[], object], rounds: int = 10) -> bool:
    """Caches grow for a while, but a leak takes a block, or 32 bytes, every time."""
    for _ in range(30):
        before = memory_in_use()
        for _ in range(rounds):
            work()
        if all(np.subtract(memory_in_use(), before) < (32 * rounds, rounds)):
            return False
    return True


@pytest.mark.parametrize("job", JOBS)
def test_no_command_leaks(job: str) -> None:
    assert not leaks(lambda: do(job).save("a.csv"), rounds=3 if job == "orbits" else 10)


def test_neither_steps_nor_failures_leak() -> None:
    assert not leaks(step_and_fail)
    assert leaks(lambda: ctypes.CDLL(None).malloc(1), rounds=100)
