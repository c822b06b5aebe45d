"""A map of the climber's surroundings, with the sentries that walls would hide."""

import math

import numpy as np

from climber.app.ui.drawing import panel
from climber.app.ui.layout import MARGIN
from climber.render.gl.sketch import Sketch
from climber.render.gl.transparent import TransparentRenderer
from climber.render.materials.palette import INK, WHITE, alarm_colour, rgb
from climber.render.mesh import TransparentMesh
from climber.sim.frame import Frame
from climber.wall.model import Wall
from climber.wall.parts.panels import Panel

SIZE, BORDER = 200, 6  # units
SPAN = 13.0  # m from its middle to its sides
LOOK_AHEAD = 0.3  # of that, by which the climber is below its middle
SHOWN_WITHIN = 8.0  # m between the climber and the range of any sentry
STANDING_IN = (-0.5, 0.8)  # m from the centre of mass: heights at which a block is in the way
SOLID, COVER = (*rgb(0x7C8898), 1.0), (*rgb(0xE4DDB4), 1.0)

_OUTLINE = np.array([(-1, -1), (1, -1), (1, 1), (-1, -1), (1, 1), (-1, 1)])


class Radar:
    """The map at the bottom left. The view's heading is up."""

    def __init__(self, wall: Wall) -> None:
        self._wall = wall
        self._glass_renderer = TransparentRenderer()
        self._footprints = np.array([_footprint(each) for each in wall.panels]).reshape(-1, 6, 7)
        halves = np.array([np.abs(each.axes[:, 2]) @ each.extent / 2 for each in wall.panels])
        self._bottoms, self._tops = (self._footprints[:, 0, 2] + side * halves for side in (-1, 1))
        self._moving = [index for index, each in enumerate(wall.panels) if each.motion]

    def draw(self, sketch: Sketch, frame: Frame, lights: TransparentMesh) -> None:
        """Draw it with the scene's cones and beacon, if a sentry is near."""
        com = frame.com.tolist()
        posts = frame.sentries.tolist()
        pairs = zip(posts, self._wall.sentries, strict=True)
        if all(math.dist(post[:3], com) > sentry.range + SHOWN_WITHIN for post, sentry in pairs):
            return
        heading = math.radians(frame.look[0])
        cos, sin = math.cos(heading) / SPAN, math.sin(heading) / SPAN
        across = cos, sin, 0, -cos * com[0] - sin * com[1]
        up = -sin, cos, 0, sin * com[0] - cos * com[1] - LOOK_AHEAD
        panel(sketch, MARGIN, MARGIN, SIZE, SIZE)
        sketch.flush()
        sketch.set_viewport(MARGIN + BORDER, MARGIN + BORDER, SIZE - 2 * BORDER, SIZE - 2 * BORDER)
        glass = np.concatenate([lights, self._obstacles(frame)])
        self._glass_renderer.draw(glass, (across, up, (0, 0, 0, 0), (0, 0, 0, 1)))
        middle = MARGIN + SIZE / 2
        half = SIZE / 2 - BORDER
        for x, y, _, _, alarm in posts:
            right, ahead = (a * x + b * y + shift for a, b, _, shift in (across, up))
            beyond = max(abs(right), abs(ahead), 1.0)
            place = middle + half * right / beyond, middle + half * ahead / beyond
            sketch.circle(*place, 6, INK)
            sketch.circle(*place, 4.5, alarm_colour(alarm), 1.0, 5 if beyond == 1 else 1.5)
        sketch.circle(middle, middle - half * LOOK_AHEAD, 6, INK)
        sketch.circle(middle, middle - half * LOOK_AHEAD, 4, WHITE)

    def _obstacles(self, frame: Frame) -> TransparentMesh:
        """The footprints of the blocks that are at the climber's height."""
        footprints = self._footprints.copy()
        rises = frame.panel_shifts[:, 2] - frame.com[2]
        for at in self._moving:
            footprints[at, :, :3] = (
                footprints[at, :, :3] @ frame.panel_rotations[at].T + frame.panel_shifts[at]
            )
        kept = (self._tops + rises > STANDING_IN[0]) & (self._bottoms + rises < STANDING_IN[1])
        return np.asarray(footprints[kept].reshape(-1, 3, 7))

    def close(self) -> None:
        """Free what it has on the graphics card."""
        self._glass_renderer.close()


def _footprint(block: Panel) -> TransparentMesh:
    """A block's outline from above, as six coloured corners of two triangles."""
    corners = block.centre + _OUTLINE @ (block.axes * block.extent[:, None] / 2)[::2]
    corners[:, 2] = block.centre[2]
    return np.column_stack([corners, np.tile(COVER if "cover" in block.tags else SOLID, (6, 1))])
