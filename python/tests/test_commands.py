"""Each command's arrays, against theory and against the program's files."""

from __future__ import annotations

import inspect
import math
import pickle
import re
import subprocess
from pathlib import Path
from typing import Any

import numpy as np
import pandas
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from support import DOOR, SQUARE, assert_same_table, is_png, program, scene_file

import carom
from carom._scene import _PICTURE_KEYS


@pytest.mark.parametrize("name", ["run", "ensemble", "compare", "explore", "map", "orbits"])
def test_every_option_of_the_program_is_a_keyword(name: str) -> None:
    usage = subprocess.check_output(["carom", name, "--help"], text=True)
    options = {word.replace("-", "_") for word in re.findall(r"\n +(?:-., )?--([a-z-]+)", usage)}
    keywords = {*inspect.signature(getattr(carom, name)).parameters, *_PICTURE_KEYS}
    assert options - keywords == {"help", "json", "time", "solver", "tolerance", "seed"}


def test_a_run_follows_the_triangle_wave() -> None:
    result = carom.run(SQUARE, every=0.25, events=True)
    assert_array_equal(result.t, np.arange(41) / 4)
    assert result.position.shape == result.velocity.shape == (41, 1, 2)
    assert_allclose(result.position[:, 0, 0], abs((result.t - 1) % 4 - 2) - 1, atol=1e-14)
    assert_array_equal(result.energy, 0.5)
    assert_allclose(result.events["t"], [1, 3, 5, 7, 9])
    assert list(result.events["kind"]) == ["bounce"] * 5
    assert (result.mass[0], result.radius[0], result.ending) == (1, 0, None)


@pytest.mark.parametrize("name", ["pool", "bound-state", "lens"])
def test_a_run_has_the_tables_of_the_program(name: str) -> None:
    result = carom.run(name, events=True, section=True)
    assert result.summary == program(f"run {name} -o a.csv --events e.csv --section s.csv")
    assert_same_table(result.table, "a.csv")
    assert_same_table(result.events, "e.csv")
    if name != "lens":
        assert_same_table(result.section, "s.csv")


def test_a_limit_goes_past_the_time_unless_that_is_set() -> None:
    assert carom.run(SQUARE, bounces=10).t[-1] == pytest.approx(19)
    assert carom.run(SQUARE, bounces=10, time=4).t[-1] == 4


def test_what_was_not_asked_for_is_absent() -> None:
    result = carom.run(SQUARE, samples=False)
    assert result.position.shape == (0, 1, 2)
    with pytest.raises(AttributeError, match="events=True"):
        _ = result.events
    assert carom.run(SQUARE, time=0.5, events=True).events["kind"].shape == (0,)


def test_a_continuation_goes_on_from_the_end() -> None:
    first = carom.run(SQUARE, time=1.5, save="rest.yaml")
    rests: list[Any] = [first.continuation(), "rest.yaml"]
    for rest in rests:
        second = carom.run(rest, time=2.5)
        assert second.t[0] == 1.5
        assert_allclose(second.position[-1], [[-0.5, 0]], atol=1e-14)


def test_a_run_that_is_cut_short_warns_and_keeps_its_start() -> None:
    with pytest.warns(carom.CutShortWarning) as caught:
        result = carom.run(SQUARE, set={"room.scale": "1 - t/2", "balls.0.radius": 0.5})
    assert (str(caught[0].message), caught[0].filename) == (result.ending, __file__)
    assert result.t[-1] == pytest.approx(1, abs=0.01)


def test_an_ensemble_has_the_tables_of_the_program() -> None:
    names = ["energy", "density", "section", "survival", "spread"]
    wanted: dict[str, Any] = dict.fromkeys(names, True)
    members = carom.ensemble(DOOR, count=2e2, region=(1, 1, 0, 0), **wanted)
    files = " ".join(f"--{name} {name}.csv" for name in names)
    line = f"ensemble {scene_file(DOOR)} --count 200 --region 0,0,1,1 -o table.csv {files}"
    assert members.summary == program(line)
    for name in ["table", *names]:
        assert_same_table(getattr(members, name), f"{name}.csv")
    assert set(members.table["exit"]) == {"", "Tür 🚪"}
    assert np.ptp(members.density["y"], axis=1).max() == 0


def test_members_start_where_they_are_told() -> None:
    starts = np.array([[0, 0, 0], [0, 0.5, 0], [1, 2, 0], [0, 0, 0.25]], dtype="f4").T
    Path("starts.csv").write_text("x,y,vx,vy\n0,0,1,0\n0,0.5,2,0\n0,0,0,0.25\n")
    named = pandas.read_csv("starts.csv")[["vy", "vx", "y", "x"]]
    forms: list[Any] = [starts, "starts.csv", named, named.to_records()]
    for given in forms:
        assert list(carom.ensemble(SQUARE, starts=given).table["bounces"]) == [5, 10, 1]


def test_a_checkpoint_gives_the_same_members_again() -> None:
    plain = carom.ensemble("stadium", count=300).table
    for _ in range(2):
        assert_array_equal(carom.ensemble("stadium", count=300, checkpoint="kept").table, plain)


def test_a_comparison_gives_each_run() -> None:
    both = carom.compare("rotating-octagon", time=20, every=1)
    assert both.summary == program("compare rotating-octagon --time 20 --table runs.csv")
    assert_same_table(both.table, "runs.csv")
    assert both.names == ["still", "moving"]
    assert both.energy.shape == both.separation.shape == (2, len(both.t))
    assert np.ptp(both.energy[0]) < 1e-9 < 0.01 < np.ptp(both.energy[1])
    alone = carom.run("rotating-octagon", time=20, every=1)
    assert_array_equal(both["moving"].position, alone.position)
    assert_array_equal(both[0].outlines(5)[0], alone.outlines(0)[0])


def test_scenes_are_compared_from_the_first_start() -> None:
    runs = list(carom.compare([SQUARE, "stadium"]))
    assert_array_equal(runs[0].velocity[0], runs[1].velocity[0])
    own = carom.compare(SQUARE, "stadium", own_starts=True, name=["a", "b"])["b"]
    assert_array_equal(own.velocity[0], carom.run("stadium").velocity[0])


@pytest.mark.parametrize(
    "vary",
    [
        "balls.0.velocity.0=1:3:3",
        ("balls.0.velocity.0", np.linspace(1, 3, 3)),
        {"balls.0.velocity": [(1, 0), (2, 0), (3, 0)]},
        ("balls.0.velocity.0", ["max(0, 1)", "1 + 1", 3]),
    ],
)
def test_values_come_in_many_forms(vary: Any) -> None:
    assert list(carom.compare(SQUARE, vary=vary).table["bounces"]) == [5, 10, 15]


def test_an_explored_room_runs_again() -> None:
    rooms = carom.explore(sides=4, count=3, seed=7, rank="reach", time=50)
    line = "explore --sides 4 --count 3 --seed 7 --rank reach --time 50 -o rooms.csv"
    assert rooms.summary == program(line)
    assert_same_table(rooms.table, "rooms.csv")
    room = rooms.table[1]
    again = carom.run(rooms.scene(room["seed"]))
    assert list(again.position[0, 0]) == [room["x0"], room["y0"]]
    assert again.outlines()[0].shape == (5, 2)


def test_a_map_has_a_row_for_each_y() -> None:
    speeds, times = np.array([1, 2, 3]), np.array([10, 20])
    x, y = ("balls.0.velocity.0", speeds), ("time", times)
    found = carom.map(SQUARE, x=x, y=y, measure="bounces", output="map.csv")
    assert_array_equal(found.values, np.outer(times, speeds) / 2)
    assert_same_table(found.table, "map.csv")


def test_a_map_has_texts_and_gaps() -> None:
    doors = carom.map(DOOR, x=("time", [0.5, 2]), measure="balls.0.exit")
    assert list(doors.values) == [None, "Tür 🚪"]
    walls = carom.map(SQUARE, x=("stiffness", [1e9, "hard"]), measure="stiffness")
    assert list(walls.x) == list(walls.values) == walls.summary["values"] == [1e9, "hard"]
    shares = carom.map(DOOR, x="time=1,2", y="seed=1,2,3", count=50, measure="absorbed")
    assert_array_equal(shares.values, shares.summary["values"])
    assert shares.errors is not None
    assert_array_equal(shares.errors, pickle.loads(pickle.dumps(shares)).summary["errors"])
    with pytest.warns(carom.CutShortWarning, match="1 of 2 cells"):
        found = carom.map(SQUARE, x=("balls.0.position.0", [0, 5]), measure="bounces")
    assert_array_equal(found.values, [5, np.nan])


def test_the_orbits_of_an_ellipse_are_its_axes() -> None:
    ellipse = {"room": {"ellipse": [2, 1]}, "balls": [{"position": (0, 0), "velocity": (1, 0)}]}
    found = carom.orbits(ellipse, bounces=2)
    assert_allclose(found.table["period"], [4, 8])
    assert list(found.table["kind"]) == ["stable", "unstable"]
    assert found.summary == program(f"orbits {scene_file(ellipse)} --bounces 2 -o orbits.csv")
    assert_same_table(found.table, "orbits.csv")
    once = carom.run(found.scene(1))
    assert_allclose(once.position[-1], once.position[0], atol=1e-9)


def test_outlines_follow_the_walls() -> None:
    scene = carom.Scene(
        SQUARE, {"room.spin": 1, "obstacles": [{"circle": 0.1, "center": (0, 0.5)}]}
    )
    room, disc = scene.outlines(math.pi / 4)
    assert_allclose(room[0], [0, -math.sqrt(2)], atol=1e-14)
    assert_allclose(np.hypot(*(disc - (0, 0.5)).T), 0.1)


@pytest.mark.parametrize(
    ("name", "line", "options"),
    [
        ("run", "stadium --theme dark --charts none", {"theme": "dark", "charts": "none"}),
        ("ensemble", "stadium --count 20", {"count": 20}),
        ("compare", "stadium --vary seed=1,2 --name one", {"vary": "seed=1,2", "name": "one"}),
        ("explore", "--count 2", {"count": 2}),
        ("map", "stadium --x time=1,9 --measure time", {"x": "time=1,9", "measure": "time"}),
        ("orbits", "stadium --bounces 2", {"bounces": 2}),
    ],
)
def test_a_result_shows_the_picture_of_the_program(name: str, line: str, options: Any) -> None:
    result = getattr(carom, name)(*([] if name == "explore" else ["stadium"]), **options)
    program(f"{name} {line} -o program.png")
    assert is_png(result._repr_png_())
    assert result._repr_png_() == Path("program.png").read_bytes()
    frame = result.to_pandas()
    assert (tuple(frame.columns), len(frame)) == (result.table.dtype.names, len(result.table))
    assert repr(result).startswith("<carom.")


def test_saving_heeds_no_later_change() -> None:
    scene = {**SQUARE}
    result = carom.run(scene, events=True)
    scene["time"] = 1
    result.save(Path("a.csv"), events="e.csv")
    assert_same_table(result.table, "a.csv")
    assert_same_table(result.events, "e.csv")


@pytest.mark.parametrize("name", ["ensemble", "compare"])
def test_saving_what_was_kept_runs_nothing_again(name: str) -> None:
    options: Any = {"count": 20, "energy": True} if name == "ensemble" else {}
    keyword = "energy" if name == "ensemble" else "table"
    times: list[float] = []

    def angle(t: float) -> float:
        times.append(t)
        return math.sin(t) / 9

    result = getattr(carom, name)(SQUARE, set={"room.angle": angle}, **options)
    times.clear()
    result.save(**{keyword: "kept.csv"})
    assert not any(times)
    assert_same_table(getattr(result, keyword), "kept.csv")
