"""Each level's script is simulated once, and each claim about that run is a test of its own.

pytest runs the tests of one level together, and run_tests.py keeps neighbours in one worker.
"""

import audit
import numpy as np
import pytest
from trials import scripted_climb
from watching import assert_well_seen

from climber import load_wall
from climber.base.files.reading import shipped
from climber.base.terms import TICK
from climber.levels import LEVELS, joules
from climber.levels.playtest import checks
from climber.levels.remaking import TALLER, heights_of, needs_clock, tops
from climber.sim.budget_use import BudgetUse
from climber.sim.scripts.reader import parse_script
from climber.solver.scripts.conversion import lines_of

WALLS = shipped("walls")
NAMES = sorted(p.relative_to(WALLS).with_suffix("").as_posix() for p in WALLS.rglob("*.jsonl"))
TIMED = {"gaps", "rooftops", "stealth", "wallrun", "lessons/foot"}
MOVING = {"ferry", "machine", "pendant"}
STEEP = {"cave", "hooks", "overhang", "prow", "pump", "heel", "dropknee", "deadpoint", "squeeze"}
STEEP |= {"albatross", "egyptian", "spire"}
# One of each kind. `python benchmarks/levels.py` plays every script at the other heights.
AT_OTHER_HEIGHTS = ("ladder", "topout", "crag", "dyno", "heel", "egyptian", "lessons/feet")
WALL_LEVELS = [level for level in LEVELS if level.kind != "mountain"]  # see test_mountain_ascent.py


@pytest.fixture(scope="module", params=WALL_LEVELS, ids=lambda level: level.name)
def level(request):
    return request.param


@pytest.fixture(scope="module")
def frames(level):
    return scripted_climb(level.name, level.settings)


def wall_and_script(name):
    return load_wall(WALLS / f"{name}.toml"), (WALLS / f"{name}.jsonl").read_text("utf-8")


def test_the_script_tops_with_every_bolt_clipped(level, frames):
    last = frames[-1]
    assert last.outcome == "topped"
    assert not last.rope or len(last.rope.clipped) == len(level.wall().bolts)


def test_the_run_is_within_both_gold_marks(level, frames):
    assert level.medals(frames[-1].t, joules(frames[-1])) == ("gold", "gold")


def test_every_joule_is_accounted_for(frames):
    assert audit.residual_share(frames) < 0.02
    assert np.diff([frame.energy.dissipated for frame in frames]).min() >= 0


def test_no_keyjoint_goes_over_its_budget(frames):
    assert audit.overspending(frames, share=0.2) < 1e-9
    assert audit.work_over_budget(frames) < 1.05
    assert audit.work_over_spending(frames) < 1.05


def test_every_newton_is_accounted_for(level, frames):
    assert audit.ghost_force(frames, mass=level.settings.body.mass) < 0.03


def test_the_climber_hangs_on_straight_arms_and_turns_wherever_it_is_steep(level, frames):
    assert any(map(audit.is_steep, frames)) == (level.name in STEEP)
    if level.name in STEEP:
        assert audit.straight_arm_share(frames) >= 0.3
        assert (audit.long_reach_twists(frames) > 35).mean() >= 1 / 3


def test_a_keyjoint_runs_out_of_joules_on_each_level_that_needs_a_technique(level, frames):
    use = BudgetUse()
    ran_out = [use.update(frame, TICK) or use.run_out.any() for frame in frames]
    assert any(ran_out) or not level.technique


def test_a_keyjoint_runs_out_of_joules_at_the_crux_of_each_boulder_with_a_technique(level, frames):
    if level.technique not in ("", "rest"):
        assert checks.runs_out_at_crux(level, frames)


def test_the_camera_keeps_the_climber_in_view(level, frames):
    assert_well_seen(level.name, frames)


@pytest.mark.parametrize("name", NAMES)
def test_a_script_has_times_only_where_the_clock_matters(name):
    wall, text = wall_and_script(name)
    assert any("t" in line for line in lines_of(text)) == (name in TIMED)
    assert needs_clock(wall) == (name in TIMED | MOVING)


@pytest.mark.parametrize("taller", [metres for metres in TALLER if metres])
@pytest.mark.parametrize("name", AT_OTHER_HEIGHTS)
def test_a_script_that_waits_tops_for_a_shorter_and_a_taller_climber(name, taller):
    wall, text = wall_and_script(name)
    settings = parse_script(text, wall).settings
    (height,) = heights_of(settings, [taller])
    assert tops(wall, text, settings.override({"body.height": height}))
