import shutil
from pathlib import Path

import numpy as np
import pytest

from climber.app.editor.cards.field_kinds import ToggleRow
from climber.app.editor.cards.fields import fields
from climber.app.editor.tools import drags
from climber.app.editor.tools.controller import EditController
from climber.app.editor.tools.picking import Pointer
from climber.app.ui.orbit_camera import OrbitCamera
from climber.editor.opening import open_document
from climber.wall.format.reader import parse_wall

HANDWRITTEN = Path(__file__).with_name("handwritten.toml")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("CLIMBER_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture
def garage(tmp_path):
    return Path(shutil.copy(HANDWRITTEN, tmp_path / "garage.toml"))


@pytest.fixture
def document(garage):
    document = open_document(garage)
    yield document
    document.close()


@pytest.fixture
def wall(document):
    return document.wall


class Hand:
    """Points at places in the world."""

    def __init__(self):
        self.said = []
        self.controller = EditController(open_document(), self.said.append)
        self.orbit = OrbitCamera(self.wall)
        self.view = self.orbit.view(1280, 720)

    @property
    def wall(self):
        return self.controller.wall

    def at(self, point):
        return Pointer(self.view, *self.view.pixel(np.array(point, dtype=float))[:2])

    def click(self, tool, point):
        self.controller.choose_tool(tool)
        self.controller.press(self.at(point))
        self.controller.release()

    def drag(self, start, end):
        self.controller.press(self.at(start))
        turns_view = self.controller.drag(self.at(end))
        self.controller.release()
        return turns_view

    def pull(self, verb, metres, along=None):
        """Drag a handle of what is selected the way that it points."""
        handles = drags.handles(self.wall, self.controller.selected, self.view)
        handle = next(h for h in handles if h.verb == verb and (not along or h.way @ along > 0.9))
        self.drag(handle.point, handle.point + metres * handle.way)

    def flip(self, name):
        """Click a toggle on the inspector's card."""
        rows = fields(self.controller.shown, self.controller.selected)
        toggles = (each for row in rows if isinstance(row, ToggleRow) for each in row.toggles)
        self.controller.change(name, next(each for each in toggles if each.name == name).flip)

    def type(self, name, value):
        """Give a value to a field on the inspector's card."""
        rows = fields(self.controller.shown, self.controller.selected)
        field = next(row for row in rows if row.name == name)
        self.controller.change(name, lambda wall: field.write(wall, value))


@pytest.fixture
def hand():
    """At a new wall. Whatever it does, the file's text must describe the wall that it leaves."""
    hand = Hand()
    yield hand
    assert parse_wall(hand.controller.document.text, unfinished=True) == hand.wall
    hand.controller.document.close(discard=True)
