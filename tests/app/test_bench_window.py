"""The parts of `climber bench` that open a window. Their figures are not judged here."""

from climber.bench.editing import measure_drag
from climber.bench.game import measure_frames


def test_the_game_and_a_drag_in_the_editor_are_timed(display, monkeypatch):
    monkeypatch.setenv("DISPLAY", display)
    game = measure_frames("ladder", 0.2, "low")
    assert game.quality == "low"
    assert min(game.start, *game.intervals, *measure_drag("ladder", 0.2)) > 0
