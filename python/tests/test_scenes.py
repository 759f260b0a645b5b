"""Scenes as Python values, functions of time, and mistakes."""

from __future__ import annotations

import math
import os
from fractions import Fraction
from pathlib import Path
from typing import Any, Callable

import numpy as np
import pandas
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from support import SQUARE

import carom


def test_numpy_values_are_plain_values() -> None:
    scene = {
        "room": {"vertices": np.array(SQUARE["room"]["vertices"], dtype=np.int8)},
        "stiffness": np.str_("hard"),
        "balls": ({"position": np.zeros(2, "f4"), "velocity": [np.int64(1), Fraction(0)]},),
        "time": np.array(10.0),
        "still": np.bool_(False),
        "seed": np.uint64(3),
    }
    assert_array_equal(carom.run(scene).table, carom.run(SQUARE).table)


def test_numbers_keep_every_bit() -> None:
    random = np.random.default_rng(1)
    places = random.uniform(-1, 1, (200, 2)) * 10.0 ** random.integers(-30, 0, (200, 2))
    balls = [
        {"position": p if i % 2 else tuple(p), "velocity": (1, 0)} for i, p in enumerate(places)
    ]
    assert_array_equal(carom.Simulation(SQUARE, balls=balls).position, places)


@pytest.mark.parametrize("label", ["a: b, #c", "null", '"\\', "ball 🎱"])
def test_texts_stay_texts(label: str) -> None:
    assert carom.run(SQUARE, set={"balls.0.label": label}).summary["balls"][0]["label"] == label


def test_files_are_found_after_a_change_of_folder() -> None:
    Path("wall.csv").write_text("x,y\n-1,-1\n1,-1\n1,1\n-1,1\n")
    Path("room.yaml").write_text("room: {file: wall.csv}")
    scenes = [carom.Scene("room.yaml"), carom.Scene({"room": {"file": Path("wall.csv")}})]
    scenes.append(carom.run(scenes[0], time=1).continuation())
    os.chdir("/")
    for scene in scenes:
        assert abs(scene.outlines()[0]).min() == 1


def test_examples_have_their_text() -> None:
    assert "room:" in carom.examples()["stadium"]
    assert "spin: 7" in carom.Scene("stadium", {"room.spin": 7}).text.replace('"', "")


@pytest.mark.parametrize(
    ("mistake", "words"),
    [
        (lambda: carom.run("stadum"), "did you mean .?stadium"),
        (lambda: carom.run({**SQUARE, "gravty": (0, -1)}), "did you mean .?gravity"),
        (lambda: carom.run(SQUARE, set={"room.spin": "1 +"}), "room.spin"),
        (lambda: carom.run(SQUARE, time=math.nan), "time"),
        (lambda: carom.run(SQUARE, time={1}), "time: a scene cannot hold a set"),
        (lambda: carom.run(SQUARE, every=0), "every needs a number above 0"),
        (lambda: carom.run(SQUARE, bounces=1.5), "bounces needs a whole number"),
        (lambda: carom.run(SQUARE, threads=10**12), "threads"),
        (lambda: carom.run(SQUARE, output="a.doc"), "a.doc"),
        (lambda: carom.run(SQUARE, output="a\0.csv"), "zero byte"),
        (lambda: carom.run(SQUARE, window=(1, 2)), "corners of a box"),
        (lambda: carom.ensemble(SQUARE, count=0), "count needs"),
        (lambda: carom.ensemble(SQUARE, starts=np.zeros((2, 3))), r"\(n, 4\)"),
        (lambda: carom.ensemble(SQUARE, region=(0, 0, 0, 0)), "corners of a box"),
        (lambda: carom.ensemble(SQUARE, lanes="sse"), "one of auto"),
        (lambda: carom.compare(SQUARE), "no wall"),
        (lambda: carom.compare(SQUARE, SQUARE, name=["a", "b", "c"]), "more names"),
        (lambda: carom.compare(), "needs a scene"),
        (lambda: carom.compare(SQUARE, vary=("time", [1])), "two or more"),
        (lambda: carom.explore(sides=2), "random"),
        (lambda: carom.map(SQUARE, x="time=1,2", measure="bounce"), "no figure"),
        (lambda: carom.orbits(SQUARE, bounces=99), "from 1 to"),
    ],
)
def test_a_mistake_is_a_value_error(mistake: Callable[[], object], words: str) -> None:
    with pytest.raises(ValueError, match=words) as caught:
        mistake()
    assert caught.type is carom.SceneError


def test_the_machine_has_its_own_error(monkeypatch: pytest.MonkeyPatch) -> None:
    with pytest.raises(carom.MachineError, match="table=False"):
        carom.ensemble(SQUARE, count=1e12)
    monkeypatch.setenv("PATH", "/nowhere")
    with pytest.raises(carom.MachineError, match="gnuplot"):
        carom.run(SQUARE).save("a.png")


def test_a_function_moves_a_wall() -> None:
    # The right wall comes in at 0.1, so it meets the ball at t = 1/1.1 and adds 0.2 to its speed.
    result = carom.run(SQUARE, set={"room.scale": lambda t: 1 - t / 10}, time=2, events=True)
    assert_allclose(list(result.events[["t", "vx"]][0]), [1 / 1.1, -1.2], rtol=1e-9)


def test_a_function_deep_in_a_dict_serves_all_threads() -> None:
    def members(height: Any) -> Any:
        room = {"vertices": [(-1, -1), (1, -1), (1, height), (-1, 1)]}
        return carom.ensemble(SQUARE, room=room, count=2000, time=2, threads=4).table["energy"]

    assert_allclose(members(lambda t: 1 + np.sin(t) / 5), members("1 + sin(t)/5"), rtol=1e-6)


def test_a_brief_stroke_is_felt() -> None:
    stroke = carom.Brief(lambda t: 1 - 0.2 * math.exp(-(((t - 0.9) / 1e-3) ** 2)), 1e-3)
    result = carom.run(SQUARE, set={"room.scale": stroke}, time=1000, bounces=1)
    assert result.t[-1] == pytest.approx(0.9, abs=2e-3)


@pytest.mark.parametrize("start", [-1, 3])
@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("run", {}),
        ("ensemble", {"threads": 3}),
        ("compare", {"threads": 3}),
        ("map", {"x": "seed=1,2,3", "measure": "bounces"}),
    ],
)
def test_an_exception_in_a_function_comes_out(name: str, options: Any, start: float) -> None:
    def angle(t: float) -> float:
        if t > start:
            raise KeyError("mine")
        return t

    with pytest.raises(KeyError, match="mine") as caught:
        getattr(carom, name)(SQUARE, set={"room.angle": angle}, **options)
    assert caught.traceback[-1].name == "angle"


def test_a_function_must_give_a_number() -> None:
    with pytest.raises(TypeError, match="NoneType"):
        carom.run(SQUARE, set={"room.angle": lambda t: None})


def test_a_table_of_vertices_counts_by_its_names() -> None:
    corners = pandas.DataFrame({"id": [1, 2, 3], "y": [0, 0, 1], "x": [0, 2, 0]})
    for table in (corners, corners.to_records()):
        (outline,) = carom.Scene({"room": {"vertices": table}}).outlines()
        assert outline.tolist() == [[0, 0], [2, 0], [0, 1], [0, 0]]
    with pytest.raises(carom.SceneError, match=r"room\.vertices needs the columns x, y"):
        carom.Scene({"room": {"vertices": corners[["id", "y"]]}})
