"""Parts of the editor's screen that need no window."""

import time

import pytest

from climber import Settings, load_wall
from climber.app.editor.start_check import StartCheck
from climber.app.editor.tools.controller import EditController
from climber.editor.document import Document
from climber.editor.parts import Part


def test_a_hold_grows_by_a_quarter_and_shrinks_back_to_its_size(tmp_path, monkeypatch):
    monkeypatch.setenv("CLIMBER_HOME", str(tmp_path))
    controller = EditController(Document(load_wall("ladder"), None), pytest.fail)
    hold = controller.wall.holds["l6"]
    controller.select(Part.of(hold))
    controller.grow(1)
    assert controller.wall.holds["l6"].depth == pytest.approx(1.25 * hold.depth, abs=1e-3)
    controller.grow(-1)
    assert controller.wall.holds["l6"].depth == pytest.approx(hold.depth)
    controller.document.close(discard=True)


def test_the_start_is_tried_again_with_a_body_that_was_chosen_in_a_test_climb():
    wall = load_wall("ladder")
    check = StartCheck()

    def reach(settings):
        while (result := check.update(wall, settings)) is None:
            time.sleep(0.01)
        return result.frame.reach[0]

    assert reach(Settings().override({"body.height": 1.85})) > reach(Settings())
