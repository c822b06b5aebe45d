"""Lessons, rewinding and ghosts, with no window."""

import pytest

from climber import Command, InputError, Settings, load_script, load_wall
from climber.app.play.attempt import Attempt
from climber.app.saves.best_take import best_take, top_seconds
from climber.app.tutorial.lessons import LESSONS
from climber.app.tutorial.tracker import LessonTracker
from climber.base.terms import TICK
from climber.sim.replay.reader import load_replay
from climber.sim.replay.rerun import verify
from climber.sim.scripts.playback import ScriptPlayer


def play(attempt, script, ticks, tutor=None):
    for _ in range(ticks):
        events = attempt.advance(TICK * 1.0001, lambda f: script(f.tick), assisted=False)
        if tutor:
            tutor.update(attempt.frame, events)
        if attempt.ending:
            return


def begin(lesson):
    wall = load_wall(lesson.path)
    attempt, script = (
        Attempt(wall, Settings()),
        load_script(lesson.path.with_suffix(".jsonl"), wall),
    )
    player = ScriptPlayer(attempt.simulation, script)
    return attempt, lambda _: player.next_command()


@pytest.mark.parametrize("lesson", LESSONS, ids=lambda lesson: lesson.name)
def test_each_lesson_waits_for_the_player_and_can_be_finished(lesson):
    attempt, script = begin(lesson)
    play(attempt, lambda _: Command(), 60, tutor := LessonTracker(lesson, attempt.frame))
    assert tutor.index == 0
    attempt.restart()
    play(attempt, script, 1500, tutor := LessonTracker(lesson, attempt.frame))
    assert (tutor.step, attempt.frame.outcome) == (None, "topped")
    assert {hold for step in lesson.steps for _, hold in step.marks} <= set(attempt.wall.holds)


def test_a_rewind_goes_back_from_the_fall_and_not_from_lying_there():
    attempt, _ = begin(LESSONS[0])
    drop = Command(release=("left_hand", "right_hand", "left_foot", "right_foot"))
    play(attempt, lambda tick: drop if tick == 240 else Command(), 600)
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
    play(attempt, script, 1)
    attempt.simulation.settings = Settings()
    play(attempt, script, 600)
    assert (attempt.frame.outcome, attempt.aids) == ("topped", ["changed settings"])


def test_a_best_run_is_a_replay_that_verifies_and_races_only_on_its_own_wall(tmp_path):
    attempt, script = begin(LESSONS[0])
    play(attempt, script, 50)
    attempt.restart()
    play(attempt, script, 600)
    (path := tmp_path / "best.replay").write_bytes(attempt.memory_recorder.replay())
    assert (verify(replay := load_replay(path)), replay.warning) == (None, "")
    assert top_seconds(best_take(path, attempt.wall)) == pytest.approx(attempt.score[0])
    with pytest.raises(InputError, match="no run on Ladder; it was recorded on Hands"):
        best_take(path, load_wall("ladder"))
