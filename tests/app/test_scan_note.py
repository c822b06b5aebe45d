"""A scan's size and upward axis, in the real window."""

import pytest
from app.desktop import Seat

from climber.app.tutorial.lessons import LESSONS

# A pyramid that rests on y = 0, as a model from Blender does, and so lies on its side.
PYRAMID = "v -1 0 -1\nv 1 0 -1\nv 0 0 1\nv 0 3 0\nf 1 2 3\nf 2 1 4\nf 3 2 4\nf 1 3 4\n"
MESH = '\n[[meshes]]\nid = "scan"\nfile = "gym.obj"\norigin = [4, 0, 0]\n'


@pytest.mark.parametrize("program", ["watched_game.py", "watched_editor.py"])
def test_a_scan_that_lies_on_its_side_says_so(program, display, tmp_path):
    (tmp_path / "gym.obj").write_text(PYRAMID)
    (wall := tmp_path / "gym.toml").write_text(LESSONS[0].path.read_text() + MESH)
    with Seat(display, str(wall), tmp_path, program=program) as seat:
        (note,) = seat.state().notices
    assert note.startswith("gym.obj is 2 by 3 m and 2 m tall")
    assert 'as if "y" is up' in note
