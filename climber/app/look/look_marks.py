"""What is drawn over a route while it is looked over. Every length is in the sketch's units."""

import math
from collections.abc import Sequence

from climber.app.look.landmarks import Landmark
from climber.app.ui.drawing import panel
from climber.app.ui.layout import MARGIN, Box
from climber.render.camera.view import NEAR, View
from climber.render.gl.sketch import SMALL, Sketch
from climber.render.materials.palette import GOOD, INK, MUTED, UNSPENT, WARNING, WHITE, Colour
from climber.wall.hold_names import SIDEPULL, UNDERCLING
from climber.wall.parts.holds import Hold

COLOURS = {"start": GOOD, "finish": WARNING, "belay": GOOD, "bolt": WHITE}
RING = 0.13  # m round a landmark
SMALLEST_RINGS = {"start": 8, "finish": 8, "belay": 6, "bolt": 4}
SCALE_WIDTH, SCALE_INSET = 84, 18
ABOVE_SCALE = 212  # for the buttons


def describe_hold(hold: Hold) -> str:
    """What can be told of a hold by looking: its kind, its depth and which way it faces."""
    words = ["Foot chip" if hold.kind == "foot" else hold.kind.capitalize()]
    words.append(f"{1000 * hold.depth:.0f} mm")
    turn = math.remainder(hold.rotation, 360)
    if hold.feet_only:
        words.append("feet only")
    elif abs(turn) > UNDERCLING:
        words.append("undercling")
    elif abs(turn) >= SIDEPULL:
        words.append(f"pull it to the {'right' if turn > 0 else 'left'}")
    return ", ".join(words)


def draw_note(sketch: Sketch, text: str, x: float, y: float, colour: Colour = WHITE) -> None:
    """A small label, from the middle of its bottom edge."""
    width = sketch.text_width(text, SMALL) + 16
    sketch.box(x - width / 2, y, width, 22, INK, 0.85, 6)
    sketch.text(text, x, y + 6, SMALL, colour, 0.5)


def draw_landmarks(sketch: Sketch, view: View, landmarks: Sequence[Landmark]) -> None:
    """Ring each one, and name the first start and the first finish."""
    named = {"bolt"}
    for kind, point in landmarks:
        x, y, depth = view.pixel(point)
        if depth <= NEAR:
            continue
        radius = max(RING * view.focal_length / depth, SMALLEST_RINGS[kind])
        sketch.circle(x, y, radius + 1, INK, 0.5, 4)
        sketch.circle(x, y, radius, COLOURS[kind], 1.0, 2)
        if kind not in named:
            named.add(kind)
            draw_note(sketch, kind.capitalize(), x - radius - 34, y - 11, COLOURS[kind])


class HeightScale:
    """An upright bar from the ground to the top of a wall, on which the camera can be dragged."""

    def __init__(self, sketch: Sketch, top: float) -> None:
        self._sketch = sketch
        self._top = max(top, 1.0)  # m

    @property
    def box(self) -> Box:
        sketch = self._sketch
        left = sketch.width - MARGIN - SCALE_WIDTH
        return Box(left, MARGIN, SCALE_WIDTH, sketch.height - MARGIN - ABOVE_SCALE)

    def height_at(self, y: float) -> float:
        """The metres that a place on the screen stands for."""
        return self._top * (y - self._y(0)) / max(self._y(self._top) - self._y(0), 1.0)

    def draw(self, landmarks: Sequence[Landmark], climber: float, camera: float) -> None:
        """Mark the landmarks, and the heights of the climber and of the middle of the picture."""
        sketch = self._sketch
        x = self.box.x + SCALE_WIDTH - 18
        panel(sketch, *self.box)
        sketch.box(x - 2, self._y(0), 4, self._y(self._top) - self._y(0), UNSPENT, 1.0, 2)
        for kind, point in landmarks:
            sketch.box(x - 7, self._y(point[2]) - 1, 14, 2, COLOURS[kind])
        sketch.circle(x, self._y(climber), 5, MUTED)
        y = self._y(camera)
        sketch.circle(x, y, 9, WHITE, 1.0, 2.5)
        sketch.text(f"{camera:.{int(self._top < 20)}f} m", x - 14, y - 5, SMALL, WHITE, 1)

    def _y(self, height: float) -> float:
        share = min(max(height / self._top, 0.0), 1.0)
        return self.box.y + SCALE_INSET + share * (self.box.height - 2 * SCALE_INSET)
