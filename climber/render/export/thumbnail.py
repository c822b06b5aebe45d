"""A small picture of a whole wall, drawn with no simulation and no graphics driver."""

import hashlib
import io
import math
from contextlib import suppress
from functools import cache
from pathlib import Path

import numpy as np
from PIL import Image

from climber.base.errors import InputError
from climber.base.files.reading import PACKAGE
from climber.base.files.writing import write_atomically
from climber.base.source_digest import source_digest
from climber.base.terms import Array
from climber.render import extent
from climber.render.camera.shot import Shot
from climber.render.camera.view import FIELD_OF_VIEW, View
from climber.render.draw_state import DrawState
from climber.render.scenery.scenery import Scenery
from climber.wall.model import Wall

WALL_ANGLES = (math.radians(28), math.radians(2))  # to the side, and upward
COURSE_ANGLES = (math.radians(35), math.radians(-19))
MARGINS = (1.06, 0.8)  # for a wall; and for a course, whose far corners may be cut off


def thumbnail(
    wall: Wall, size: tuple[int, int] = (320, 180), folder: Path | None = None
) -> Image.Image:
    """A picture of a wall. If the wall was read from text, the picture is cached in ``folder``."""
    if folder is None or not wall.text:
        return _drawn(wall, size)
    # The name picks the paint and the daylight, and a scan can change under the same text.
    subject = (size, wall.name, wall.problem, wall.text, [rock.digest for rock in wall.rocks])
    key = hashlib.sha256(repr(subject).encode()).hexdigest()[:24]
    path = folder / f"{key}-{_code_digest()}.png"
    with suppress(OSError, SyntaxError), Image.open(path) as kept:  # Pillow raises both for damage
        if kept.size == size:
            return kept.convert("RGB")
    picture = _drawn(wall, size)
    data = io.BytesIO()
    picture.save(data, "PNG")
    with suppress(OSError, InputError):
        folder.mkdir(parents=True, exist_ok=True)
        for stale in folder.glob(f"{key}-*.png"):
            stale.unlink()
        write_atomically(path, data.getvalue())
    return picture


def overview(wall: Wall, size: tuple[int, int]) -> View:
    """A view that takes in the whole wall, from the front and a little to one side."""
    points = bounding_points(wall)
    course = wall.spawn is not None and any(panel.is_block for panel in wall.panels)
    aside, pitch = COURSE_ANGLES if course else WALL_ANGLES
    x, y, _ = extent.facing(wall)[0]
    middle = (points.min(0) + points.max(0)) / 2
    forward = Shot(middle, math.atan2(y, x) + aside, pitch, 1.0, FIELD_OF_VIEW).forward
    near = View(middle - forward, middle, *size)
    seen = (points - middle) @ near.axes.T
    needed = np.abs(seen[:, :2]) * near.focal_length * 2 / size * MARGINS[course] - seen[:, 2:]
    eye = middle - max(float(needed.max()), 2.0) * forward
    return View(np.maximum(eye, (-math.inf, -math.inf, 1.0)), middle, *size)


@cache
def _code_digest() -> str:
    """Changes with any of the code that could shape a thumbnail."""
    return source_digest(PACKAGE / "render", PACKAGE / "wall", PACKAGE / "base")


def bounding_points(wall: Wall) -> Array:
    """Points that reach to every side of a wall."""
    parts = [extent.corners(panel) for panel in wall.panels]
    parts += [rock.collision.vertices for rock in wall.rocks]
    points = np.concatenate([*parts, extent.landmarks(wall)])
    return points if len(points) else np.zeros((1, 3))


def _drawn(wall: Wall, size: tuple[int, int]) -> Image.Image:
    from climber.render.software.renderer import SoftwareRenderer

    view = overview(wall, size)
    return SoftwareRenderer(Scenery.of(wall)).picture(view, DrawState.empty(wall, view.focus))
