import json

import pytest

from climber.bench import workloads
from climber.bench.metrics import Metric, table
from climber.physics.engine import bullet
from climber.physics.yardstick import Yardstick


def test_bench_times_each_kind_of_tick_and_the_start(command, monkeypatch):
    for name in ("MOST_TICKS", "STEADY_TICKS"):
        monkeypatch.setattr(workloads, name, 60)
    status, out, err = command("bench ticks environment start --rounds 1 --json")
    assert status == 0, err
    result = json.loads(out)
    figures = result["figures"]
    timed = ("yardstick", "climbing", "engine", "own", "holding", "running", "many_holds", "reset")
    assert all(figures[key]["median"] > 0 for key in (*timed, "rigid", "mountain", "start"))
    assert all(figures[key]["median"] > 1 for key in ("step_v0", "step_v1", "new_wall_v1"))
    assert ("mujoco" in figures) != ("mujoco" in result["skipped"])


@pytest.mark.parametrize(
    ("arguments", "message"), [(["tick"], "did you mean 'ticks'"), (["--rounds", "0"], "--rounds")]
)
def test_bench_refuses_bad_input(climber, arguments, message):
    done = climber("bench", *arguments)
    assert (done.returncode, done.stdout) == (2, "")
    assert message in done.stderr


def test_the_yardstick_hangs_from_four_pins():
    yardstick = Yardstick()
    yardstick.advance(60)
    assert bullet.getNumConstraints(yardstick.client) == 4
    assert bullet.getBasePositionAndOrientation(0, yardstick.client)[0][2] > 0.8
    yardstick.close()


def test_the_walls_with_few_and_many_holds_are_climbed_alike():
    frames = []
    for holds in (50, 5000):
        gym = workloads.gym(holds)
        assert len(gym.simulation.wall.holds) == holds
        gym.advance(gym.ticks)
        frames.append(gym.simulation.frame)
    assert frames[0].holds == frames[1].holds
    assert frames[0].holds[:2] == ("0/10", "1/10")
    assert not {"0/2", "1/2"} & set(frames[0].holds)


def test_the_table_gives_the_median_and_the_spread_and_names_a_miss():
    text = table([Metric("a", "slow", "s", [1, 2, 3, 4, 50], most=2.5)])
    assert " ".join(text.splitlines()[1].split()) == "slow 3.00 s 2.00 to 4.00 <= 2.5, MISSED"


def test_a_climb_is_timed_from_its_start_to_the_top_in_the_first_pass_and_the_next():
    climb = workloads.climbing("dyno")
    for _ in range(2):
        assert climb.simulation.frame.tick == 0
        climb.advance(climb.ticks - 1)
        assert climb.simulation.frame.outcome == "unfinished"
        climb.advance(1)
        assert climb.simulation.frame.outcome == "topped"
        climb.begin()
    climb.close()
