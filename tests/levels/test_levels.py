"""That each level's script tops it and earns gold is in test_shipped_scripts.py."""

import datetime
import itertools
from pathlib import Path

import pytest

from climber import Recorder, Simulation, run, shipped_walls
from climber.levels import LEVELS, MedalMarks, daily, joules, level_named
from climber.levels.medals import joule_marks, time_marks
from climber.sim.scripts.reader import parse_script
from climber.solver import solve
from climber.wall.grades import FONT

MONDAY = datetime.date(2027, 3, 1)


def test_every_shipped_wall_is_one_level_and_there_is_every_kind():
    assert sorted(level.name for level in LEVELS) == shipped_walls()
    assert len({level.title for level in LEVELS}) == len(LEVELS) >= 36
    kinds = {"gym", "rock", "weather", "moving", "on foot", "rope", "mountain"}
    assert {level.kind for level in LEVELS} == kinds


def test_the_grades_never_fall_and_the_manual_lists_each_level_as_it_is():
    graded = [level for level in LEVELS if level.kind not in ("on foot", "mountain")]
    steps = [FONT.index(level.grade) for level in graded]
    assert steps == sorted(steps)
    manual = (Path(__file__).parents[2] / "docs" / "levels.md").read_text(encoding="utf-8")
    for level in LEVELS:
        golds = f"{level.seconds.gold:.0f} | {level.joules.gold / 1000:g}"
        names = f"`{level.name}`", level.title
        cells = *names, level.kind, level.grade, level.profile, level.idea, golds
        assert f"| {' | '.join(cells)} |" in manual


def test_the_climber_grows_stronger_from_3_to_7b():
    fingers = [level.settings.body.fingers for level in LEVELS]
    assert fingers == sorted(fingers)
    assert (LEVELS[0].grade, LEVELS[0].profile) == ("3", "beginner_male")
    assert (LEVELS[-1].grade, LEVELS[-1].profile) == ("7B", "elite_male")


def test_the_long_climb_is_thirty_metres_and_never_far_above_a_bolt():
    wall = level_named(" Spire").wall()
    heights = [*(bolt.point[2] for bolt in wall.bolts), wall.holds["top"].grip_point[2]]
    assert heights[-1] >= 30
    assert all(0 < high - low < 3 for low, high in itertools.pairwise(heights))


def test_a_medal_is_earned_up_to_its_mark_and_time_and_joules_are_judged_apart():
    assert time_marks(19) == MedalMarks(24, 48, 120)
    level = LEVELS[0]
    assert level.medals(level.seconds.gold, level.joules.bronze) == ("gold", "bronze")
    assert level.medals(level.seconds.gold + 0.01, level.joules.bronze + 1) == ("silver", None)


def test_a_mark_that_already_has_two_figures_is_not_rounded_up():
    assert joule_marks(3000) == MedalMarks(3300, 4800, 9000)
    assert joule_marks(3010).gold == 3400


@pytest.mark.parametrize("name", ["ladder", "gaps"])
def test_keeping_still_costs_next_to_no_joules(name):
    *_, last = run(Simulation(level_named(name).wall()), seconds=2)
    assert joules(last) < 5


def test_a_date_always_gives_the_same_route_and_every_date_its_own():
    days = [daily(MONDAY + datetime.timedelta(day)) for day in range(15)]
    assert len({tuple(level.wall().grip_points.flat) for level in days}) == len(days)
    assert daily(datetime.datetime(2027, 3, 1, 23, 59)) == days[0] == level_named(days[0].name)


@pytest.mark.parametrize("name", ["daily-2027-02-30", "daily-20270301", "2027-03-01", "daily-", ""])
def test_a_name_that_is_no_level_gives_none(name):
    assert level_named(name) is None


def test_a_daily_route_can_be_recorded_and_topped_for_a_medal(tmp_path):
    level = daily(MONDAY + datetime.timedelta(6))
    sim = Simulation(level.wall())
    with Recorder(tmp_path / "daily.replay") as recorder:
        recorder.start(sim)
    *_, last = run(
        sim, parse_script(solve(sim.wall, seconds=300, other_heights=False).script, sim.wall)
    )
    assert last.outcome == "topped"
    assert all(level.medals(last.t, joules(last)))
