"""The sun, its shadow maps' transforms, and the lighting constants that both renderers share."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from climber.base.terms import Array
from climber.base.vectors import UP, basis, length, unit
from climber.render import extent
from climber.wall.model import Wall

FILL = 0.1  # light from the camera, which keeps shapes readable in shadow
# A ghost's red, green, blue and opacity: where it faces the eye, and at its outline.
GHOST_FACE, GHOST_RIM = np.array([0.2, 0.55, 0.95, 0.7]), np.array([0.85, 0.98, 1.0, 1.6])

SHADOW_SIZE = 2048  # texels a side
SHADOW_OFFSET = 1.6  # texels that a point is moved along its normal, against shadow acne
SHADOW_MARGIN = 2.2  # m in front of a wall within which a climber casts a shadow
SHADOW_BORDER = 0.5  # m, the same beside it and above
SUN_FROM_FACE = np.array([-0.6, 0.9, 1.0])  # right, up and out: over the climber's left shoulder
NEAR_SPAN = 16.0  # m across the second map, which keeps shadows sharp round the climber
NEAR_SLACK = 2.5  # m that the climber may move from its middle before it is drawn again
SHARP_ENOUGH = 20.0  # m: a first map narrower than this needs no second
LOWEST_SUN = 0.45  # the least upward part of its direction: overhangs are lit, but it is never dusk


@dataclass(frozen=True, eq=False)
class Sun:
    """The one light that casts shadows."""

    direction: Array  # toward the sun
    matrix: Array  # (4, 4): from the world into the shadow map's cube, 0 to 1 each way
    span: float  # m across the shadow map

    @classmethod
    def over(cls, wall: Wall, extras: Sequence[Array] = ()) -> "Sun":
        """A sun that lights the faces of a wall, whatever their heading and angle.

        ``extras`` are more points that must cast shadows.
        """
        facing = extent.facing(wall)
        # The more the headings differ, the less the sun stands aside, or it would miss a face.
        aside = length(facing[0])
        direction = unit(SUN_FROM_FACE * (aside, 1, 1) @ facing).copy()
        direction[2] = max(direction[2], LOWEST_SUN)
        direction = unit(direction + 1e-3)
        reached = [
            extent.swept(panel, extent.corners(panel, SHADOW_BORDER, SHADOW_MARGIN))
            for panel in wall.panels
        ]
        for rock in wall.rocks:
            points = rock.collision.vertices
            reached += [points + SHADOW_MARGIN * facing[2], points + SHADOW_BORDER * UP]
            reached += [points + side * SHADOW_BORDER * facing[0] for side in (-1, 1)]
        around = SHADOW_MARGIN * np.vstack([np.eye(3), -np.eye(3)])
        reached += [place + around for place in extent.landmarks(wall)]
        return cls.covering(direction, np.concatenate([*reached, *extras] or [around]))

    @classmethod
    def covering(cls, direction: Array, corners: Array) -> "Sun":
        """A sun whose shadow map takes in some points, and the ground under them."""
        axes = basis(-direction, UP).T
        seen = np.concatenate([corners, corners * (1, 1, 0)]) @ axes.T
        low = seen.min(0)
        spread = np.ptp(seen, axis=0)
        matrix = np.eye(4)
        matrix[:3, :3] = axes / spread[:, None]
        matrix[:3, 3] = -low / spread
        return cls(direction, matrix, float(spread[:2].max()))

    def to_shadow_map(self, points: Array) -> Array:
        """Transform points from the world into the shadow map's unit cube."""
        return np.asarray(points @ self.matrix[:3, :3].T + self.matrix[:3, 3])

    def _off_middle(self, point: Array) -> float:
        x, y, _ = self.to_shadow_map(point).tolist()
        return float(max(abs(x - 0.5), abs(y - 0.5)))

    def near(self, point: Array, size: int, last: "Sun | None") -> "Sun | None":
        """The same sun with a map of ``size`` texels round a point, or None if this map is enough.

        ``last`` is the previous result, which is returned again while the point is near its middle.
        """
        if self.span < SHARP_ENOUGH and self._off_middle(point) < 0.5:
            return None
        if last and last._off_middle(point) < NEAR_SLACK / NEAR_SPAN:
            return last
        matrix = self.matrix.copy()
        across = self.matrix[:2, :3]
        matrix[:2, :3] = across / np.linalg.norm(across, axis=1, keepdims=True) / NEAR_SPAN
        # It moves by whole texels, so that the shadows' edges stay where they were.
        matrix[:2, 3] = 0.5 - np.round(matrix[:2, :3] @ point * size) / size
        return Sun(self.direction, matrix, NEAR_SPAN)
