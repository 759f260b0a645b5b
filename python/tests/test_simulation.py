from __future__ import annotations

import copy
from concurrent.futures import ThreadPoolExecutor

import pytest
from numpy.testing import assert_allclose, assert_array_equal
from support import SQUARE

import carom


def test_steps_change_no_bit() -> None:
    simulation = carom.Simulation("rotating-octagon", time=8)
    for _ in range(8):
        simulation.step(0.5)
    simulation.advance()
    whole = carom.run("rotating-octagon", time=8)
    assert simulation.summary == whole.summary
    assert_array_equal(simulation.position, whole.position[-1])
    assert_array_equal(simulation.velocity, whole.velocity[-1])
    assert_array_equal(simulation.energy, whole.energy[-1])
    assert_array_equal(simulation.outlines()[0], whole.outlines(8)[0])


def test_it_stops_at_each_bounce() -> None:
    simulation = carom.Simulation(SQUARE, stop_at="bounce", events=True)
    for time in (1, 3, 5):
        simulation.advance()
        assert_allclose([simulation.time, *simulation.events["t"]], [time, time])


def test_a_clone_goes_its_own_way_and_outlives_its_original() -> None:
    simulation = carom.Simulation(SQUARE)
    simulation.advance(0.5)
    twin, other = simulation.clone(), copy.deepcopy(simulation)
    del simulation
    twin.set_ball(0, velocity=(0, 1))
    for each in (twin, other):
        each.step(0.25)
    assert_allclose([twin.position[0], other.position[0]], [(0.5, 0.25), (0.75, 0)])
    assert_allclose(carom.run(twin.continuation(), time=1).position[-1], [(0.5, 0.5)])


def test_mistakes_change_nothing() -> None:
    simulation = carom.Simulation(SQUARE)
    simulation.advance(0.5)
    with pytest.raises(carom.SceneError):
        simulation.set_ball(0, position=(5, 0))
    with pytest.raises(carom.SceneError, match="no ball 1"):
        simulation.set_ball(1, position=(0, 0))
    with pytest.raises(carom.SceneError):
        simulation.advance(0.25)
    with pytest.raises(ValueError, match="read-only"):
        simulation.position[0] = 0
    assert_array_equal(simulation.position, [(0.5, 0)])


def test_threads_take_turns() -> None:
    shared, alone = carom.Simulation("stadium"), carom.Simulation("stadium")
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(shared.advance, [1e5] * 4))
    alone.advance(1e5)
    assert shared.summary == alone.summary


@pytest.mark.parametrize("raised", [KeyboardInterrupt, KeyError])
def test_it_goes_on_after_an_exception_in_a_function(raised: type[BaseException]) -> None:
    pending = [raised]

    def angle(t: float) -> float:
        if t > 15 and pending:
            raise pending.pop()
        return t * t / 100

    simulation = carom.Simulation(SQUARE, set={"room.angle": angle})
    with pytest.raises(raised):
        simulation.advance(40)
    simulation.advance(40)
    calm = carom.Simulation(SQUARE, set={"room.angle": angle})
    calm.advance(40)
    assert simulation.summary == calm.summary
