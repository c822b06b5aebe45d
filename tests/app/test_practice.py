"""Hints, rewinding and ghosts, with no window."""

from unittest.mock import patch

import pytest

from climber import Command, InputError, Settings, load_script, load_wall
from climber.app.play.attempt import Attempt
from climber.app.play.ghosts import record_solution
from climber.app.play.hints import SolverHelp, Suggestion
from climber.app.saves.best_take import best_take, top_seconds
from climber.app.tutorial.lessons import LESSONS
from climber.base.terms import TICK, Event
from climber.sim.replay.reader import load_replay
from climber.sim.replay.rerun import verify
from climber.sim.scripts.reader import parse_script
from climber.sim.scripts.script import NOTHING

LET_GO = Command(release=("left_hand", "right_hand", "left_foot", "right_foot"))
REACH = '{"wait": 0, "reach": "left_hand", "hold": "left"}'
REACH_FOR_AIR = '{"wait": 0, "reach": "right_hand", "at": [0, -0.6, 2]}'
MOST_TICKS = 3600  # for any lesson's script


def play(attempt, ticks=MOST_TICKS, *, command=NOTHING, assisted=False):
    """Until the run ends, or a script that is playing fails."""
    for _ in range(ticks):
        attempt.advance(TICK * 1.0001, lambda _: command, assisted=assisted)
        if attempt.ending or attempt.script_failure:
            return


def begin(lesson):
    wall = load_wall(lesson.path)
    return Attempt(wall, Settings()), load_script(lesson.path.with_suffix(".jsonl"), wall)


def script_of(attempt, *lines):
    return parse_script("\n".join(['{"format": 1}', *lines]), attempt.wall)


def test_a_stuck_script_says_why_and_gives_way_to_the_player_and_the_assist():
    attempt, _ = begin(LESSONS[0])
    attempt.play_script(script_of(attempt, REACH, REACH_FOR_AIR))
    play(attempt, assisted=True)
    assert (attempt.scripted, attempt.frame.assisted) == (False, False)
    assert "Line 3: The right hand has nothing to take" in attempt.script_failure
    play(attempt, 1, command=Command(release=("left_hand",)), assisted=True)
    assert (attempt.frame.holds[0], attempt.frame.assisted) == (None, True)


def test_a_script_that_ends_low_stops_and_can_be_played_again_from_its_first_line():
    attempt, _ = begin(LESSONS[0])
    script = script_of(attempt, REACH)
    for _ in range(2):
        attempt.play_script(script)
        play(attempt)
        assert "ended short" in attempt.script_failure
        assert attempt.frame.holds[0] == "left"
        play(attempt, 1, command=Command(release=("left_hand",)))


def test_the_solver_is_given_a_state_with_no_assist_or_turn_and_the_replay_agrees(tmp_path):
    attempt, _ = begin(LESSONS[0])
    play(attempt, 5, assisted=True, command=Command(twist=20))
    with patch("climber.jobs.background.BackgroundCall") as job:
        SolverHelp(attempt).ask("finish")
    start = job.call_args.args[3].frame
    assert (start.assisted, start.twist) == (False, None)
    play(attempt, 5)
    (path := tmp_path / "run.replay").write_bytes(attempt.memory_recorder.replay())
    assert verify(load_replay(path)) is None


def test_a_rewind_goes_back_from_the_fall_and_not_from_lying_there():
    attempt, _ = begin(LESSONS[0])
    play(attempt, 240)
    play(attempt, command=LET_GO)
    fell = attempt.ending.tick
    for _ in range(8):
        attempt.advance(0.25, lambda _: Command(), assisted=False)
    attempt.rewind()
    assert fell - 210 <= attempt.frame.tick <= fell - 180
    assert all(attempt.frame.holds)
    assert (attempt.ending, attempt.aids, attempt.memory_recorder) == (None, ["rewound"], None)
    attempt.restart()
    assert attempt.aids == []


def test_one_tick_on_other_settings_is_help():
    attempt, script = begin(LESSONS[0])
    attempt.simulation.settings = Settings().with_preset("500j")
    attempt.play_script(script)
    play(attempt, 1)
    attempt.simulation.settings = Settings()
    play(attempt)
    assert (attempt.frame.outcome, attempt.aids) == ("topped", ["changed settings"])


def test_a_best_run_is_a_replay_that_verifies_and_races_only_on_its_own_wall(tmp_path):
    attempt, script = begin(LESSONS[0])
    attempt.play_script(script)
    play(attempt, 50)
    attempt.restart()
    attempt.play_script(script)
    play(attempt)
    (path := tmp_path / "best.replay").write_bytes(attempt.memory_recorder.replay())
    assert (verify(replay := load_replay(path)), replay.warning) == (None, "")
    assert top_seconds(best_take(path, attempt.wall)) == pytest.approx(attempt.score[0])
    with pytest.raises(InputError, match="no run on Ladder; it was recorded on Hands"):
        best_take(path, load_wall("ladder"))


def test_the_solver_steps_in_for_a_script_that_no_longer_fits_its_wall(tmp_path):
    (path := tmp_path / "wall.toml").write_text(LESSONS[0].path.read_text())
    path.with_suffix(".jsonl").write_text('{"format": 1}\n' + REACH.replace('"left"', '"gone"'))
    attempt = Attempt(load_wall(path), Settings())
    solver_help = SolverHelp(attempt)
    with patch("climber.jobs.background.BackgroundCall"):
        solver_help.ask("finish")
    assert solver_help.request == "finish"
    record_solution(attempt.wall, tmp_path / "ghost.replay")
    assert best_take(tmp_path / "ghost.replay").ending.outcome == "topped"


def test_hints_go_when_the_player_makes_another_move_but_outlast_the_assists_steps():
    solver_help = SolverHelp(begin(LESSONS[0])[0])
    hints = [Suggestion(0, "left", None, "Left hand up")]
    solver_help.hints = hints
    solver_help.drop_used_hints([Event("grab", "right_foot")])
    solver_help.drop_hints_unless_for(0)
    assert solver_help.hints == hints
    solver_help.drop_hints_unless_for(3)
    assert solver_help.hints == []
    solver_help.hints = hints
    solver_help.drop_used_hints([Event("slip", "right_foot")])
    assert solver_help.hints == []
