import pytest

from climber import Command, InputError, Settings, Simulation, load_script, run
from climber.base.terms import LIMBS
from climber.sim.scripts.script import Script
from samples import SCRIPT

LET_GO = Script({6: Command(release=LIMBS)})


@pytest.fixture
def simulation(sample_wall):
    with Simulation(sample_wall, Settings()) as simulation:
        yield simulation


def test_with_no_script_the_climber_holds_the_start_for_five_seconds(simulation):
    frames = list(run(simulation))
    assert [frame.tick for frame in frames] == list(range(301))
    assert frames[-1].holds == ("a", "b", "c", "d")
    assert frames[-1].outcome == "unfinished"


def test_a_run_ends_five_seconds_after_the_last_line(simulation):
    *_, last = run(simulation, Script({30: Command(shift=(0, 0.05, 0))}))
    assert last.tick == 330


def test_a_run_ends_at_the_top(simulation, sample_wall):
    *_, before, last = run(simulation, load_script(SCRIPT, sample_wall))
    assert (before.outcome, last.outcome) == ("unfinished", "topped")


def test_a_run_ends_at_a_fall(simulation):
    *_, before, last = run(simulation, LET_GO)
    assert (before.outcome, last.outcome) == ("unfinished", "fell")


def test_a_timed_run_goes_on_whatever_happens(simulation):
    *_, last = run(simulation, LET_GO, seconds=6)
    assert (last.tick, last.outcome) == (360, "fell")


def test_a_line_acts_in_the_step_that_starts_at_its_time(simulation):
    frames = list(run(simulation, LET_GO, seconds=0.2))
    assert (frames[6].holds[0], frames[7].holds[0]) == ("a", None)


def test_no_seconds_at_all_give_the_start_alone(simulation):
    assert [frame.tick for frame in run(simulation, seconds=0)] == [0]


@pytest.mark.parametrize("seconds", [-1, float("nan"), float("inf")])
def test_an_impossible_length_is_refused(seconds, simulation):
    with pytest.raises(InputError, match="seconds"):
        next(run(simulation, seconds=seconds))
