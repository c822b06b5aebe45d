"""Lines with `wait` and `after`, and the `assist` line, played through the real engine."""

import json
import pickle
import re

import pytest
from scenes import climber, ladder

from climber import Command, InputError, Settings, Simulation, load_script, load_wall, run
from climber.sim.scripts.playback import play
from climber.sim.scripts.reader import parse_script
from climber.wall.catalog import script_beside


def script_of(wall, *lines):
    return parse_script("\n".join(map(json.dumps, lines)), wall)


def played(sim, *lines, seconds=None):
    """The tick at which each command acted, and each event after its tick."""
    steps = list(play(sim, script_of(sim.wall, *lines), seconds))
    acted = [frame.tick - 1 for command, frame in steps if command != Command()]
    return acted, [(frame.tick, event) for _, frame in steps for event in frame.events]


def ticks_of(events, kind):
    return [tick for tick, event in events if event.kind == kind]


def reach(limb, hold, **clock):
    return {**clock, "reach": limb, "hold": hold}


TWO_MOVES = reach("left_hand", "l7", wait=0.5), reach("right_hand", "r7", wait=0.3)


def test_a_line_acts_its_seconds_after_the_limb_before_it_has_its_hold():
    acted, events = played(climber(ladder()), *TWO_MOVES)
    assert acted == [30, ticks_of(events, "grab")[0] + 18]
    assert len(ticks_of(events, "grab")) == 2


def test_a_weaker_climber_takes_longer_over_a_shift_and_the_next_line_waits():
    def next_line_at(budget):
        sim = Simulation(ladder(), Settings().override({"drive.budget": budget}))
        lines = {"wait": 0, "shift": [0, 0.2]}, {"wait": 0, "look": [0, 0]}
        tick = played(sim, *lines, seconds=4)[0][1]
        sim.reset()
        *_, frame = run(sim, script_of(sim.wall, *lines), tick / 60)
        return tick, abs(frame.targets - frame.keyjoints).max()

    (quick, miss), (slow, weak_miss) = next_line_at(24), next_line_at(2)
    assert slow > quick + 5
    assert max(miss, weak_miss) < 0.02


def test_a_shift_that_cannot_arrive_ends_when_it_has_stopped():
    sim = Simulation(ladder(), Settings().override({"drive.budget": 0}))
    acted, events = played(sim, {"t": 0, "shift": [0, 0.2]}, {"wait": 0, "look": [0, 0]}, seconds=2)
    assert len(acted) == 2
    assert not ticks_of(events, "stuck")


def test_a_line_waits_for_a_dyno_to_be_caught():
    wall = load_wall("dyno")
    shipped = load_script(script_beside(wall), wall).all_commands()
    hold = next(command.dyno["left_hand"] for command in shipped if command.dyno)
    lines = {"wait": 0.5, "dyno": "both", "hold": hold}, {"wait": 0, "look": [0, 0]}
    acted, events = played(Simulation(wall), *lines)
    assert ticks_of(events, "launch")[0] < ticks_of(events, "grab")[0] == acted[1]


def test_a_line_waits_for_chalk():
    lines = {"wait": 0, "chalk": "left_hand"}, reach("left_hand", "l7", wait=0)
    acted, events = played(climber(ladder()), *lines)
    assert acted[1] == ticks_of(events, "chalked")[0]


def test_after_overlaps_moves_and_the_next_wait_is_for_all_of_them():
    lines = reach("left_hand", "l8", wait=0), {"after": 0.05, "look": [0, 0]}
    acted, events = played(climber(ladder()), *lines, {"wait": 0, "look": [1, 0]})
    assert acted == [0, 3, ticks_of(events, "grab")[0]]


def test_a_shift_that_overlaps_a_reach_ends_with_it():
    sim, look = climber(ladder()), {"wait": 0, "look": [0, 0]}
    _, events = played(sim, reach("left_hand", "l7", wait=0), seconds=2)
    late = (ticks_of(events, "grab")[0] - 2) / 60
    sim.reset()
    lines = reach("left_hand", "l7", wait=0), {"after": late, "shift": [0, 0.2]}, look
    acted, events = played(sim, *lines, seconds=2)
    assert acted[2] == ticks_of(events, "grab")[0] < acted[1] + 6


def test_timed_lines_keep_their_times_among_lines_that_wait():
    lines = reach("left_hand", "l7", t=1), {"wait": 0.5, "look": [0, 0]}, {"t": 0.5, "look": [1, 0]}
    acted, events = played(climber(ladder()), *lines, {"wait": 0.1, "look": [2, 0]})
    assert acted == [30, 37, 60, ticks_of(events, "grab")[0] + 30]


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        (
            [reach("left_hand", "l14", wait=0)],
            r"Line 1: The left hand came \d+ cm short of hold 'l14'",
        ),
        ([{"t": 0, "reach": "left_hand", "at": [0, -0.6, 2]}], "Line 1: .* nothing to take"),
        ([{"t": 0, "limp": True}, reach("left_hand", "l7", wait=0)], "Line 2: .* limp"),
    ],
)
def test_a_move_that_cannot_end_stops_the_script_and_says_why(lines, cause):
    later = {"wait": 0, "look": [0, 0]}, {"t": 6, "look": [0, 0]}
    acted, events = played(climber(ladder()), *lines, *later, seconds=7)
    (stuck,) = (event for _, event in events if event.kind == "stuck")
    assert stuck.limb == "left_hand"
    assert re.match(cause, stuck.detail)
    assert len(acted) == len(lines)


def test_a_timed_script_is_never_stuck():
    _, events = played(climber(ladder()), reach("left_hand", "l14", t=0))
    assert not ticks_of(events, "stuck")


def test_a_run_ends_five_seconds_after_its_last_move():
    sim = climber(ladder())
    _, events = played(sim, *TWO_MOVES)
    assert sim.frame.tick == pytest.approx(ticks_of(events, "grab")[-1] + 300, abs=1)


def test_a_snapshot_keeps_the_place_in_the_script_even_in_another_simulation():
    sim = climber(wall := ladder())
    script = script_of(wall, {"wait": 0, "assist": True}, *TWO_MOVES)
    list(run(sim, script, 0.6))
    snapshot = pickle.loads(pickle.dumps(sim.snapshot()))
    first = [frame.holds for frame in run(sim, script, 2)]
    other = climber(wall)
    other.restore(snapshot)
    assert [frame.holds for frame in run(other, script, 2)] == first
    assert first[-1][:2] == ("l7", "r7")


def test_the_assist_line_places_the_feet_only_while_it_is_on():
    sim = climber(ladder(feet=None, hands=7))
    _, events = played(sim, {"t": 1, "assist": True}, seconds=4)
    assert len(ticks_of(events, "grab")) >= 2
    assert min(ticks_of(events, "grab")) > 60
    sim.reset()
    _, events = played(sim, {"t": 0, "assist": True}, {"t": 0, "assist": False}, seconds=2)
    assert not events


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ([{"t": 1, "wait": 1, "limp": True}], "line 1: wait: give either 't' or 'wait'"),
        ([{"limp": True}], "missing key 't', or 'wait'"),
        ([{"wait": -1, "limp": True}], "line 1: wait: "),
        ([{"wait": 3000, "limp": True}] * 2, "line 2: wait: the pauses add up to over"),
        ([{"wait": 0, "assist": "often"}], "line 1: assist: "),
    ],
)
def test_a_bad_line_is_refused_with_its_place(lines, message):
    with pytest.raises(InputError, match=message):
        script_of(ladder(), *lines)


@pytest.mark.parametrize("pause", [0.3, 0.6])
def test_a_weak_climber_is_slow_over_long_reaches_on_a_steep_wall_and_not_stuck(pause):
    """The posture gives way to the slow body, and must then come back to the reach."""
    lines = [
        reach("left_hand", "l7", wait=pause),
        reach("left_foot", "l2", wait=pause),
        reach("right_foot", "r2", wait=pause),
        {"wait": pause, "shift": [0.02, 0.08]},
        reach("right_hand", "r8", wait=pause),
    ]
    settings = Settings().override({"wall.overhang": 40, "drive.budget": 1.2})
    with Simulation(wall := load_wall("ladder"), settings) as simulation:
        *_, last = run(simulation, script_of(wall, *lines))
    assert last.holds[:2] == ("l7", "r8")
