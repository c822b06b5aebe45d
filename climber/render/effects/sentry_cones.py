"""Each sentry's cone of view, drawn as light on the floor that panels and blocks cut off."""

import itertools
import math

import numpy as np

from climber.base.terms import Array
from climber.render.materials.palette import alarm_colour
from climber.render.mesh import TransparentMesh
from climber.sim.frame import Frame
from climber.wall.model import Wall
from climber.wall.queries.geometry import WallGeometry
from climber.wall.sentry import EYE_HEIGHT, Sentry

WAIST = 0.9  # m. Behind something that is higher, but lower than the eye, the light is faint.
LIFT = 0.025  # m off the floor
ARC_STEP = math.radians(4)  # between rays, besides those that graze a corner
GRAZE = 1e-3  # radians to each side of a corner
OPACITY = (0.6, 0.42, 0.2)  # at its feet, at its range, and where it sees only over something
ALARMED = 1.45  # times as opaque
RIM = (0.09, 0.85)  # m across the line at the far end, and its opacity
DRAWN_WITHIN = 45.0  # m between the climber and the cone

_CORNERS = np.array([*itertools.product((-1.0, 1.0), (0.0,), (-1.0, 1.0))])


class SentryCones:
    """The cones of one wall's sentries."""

    def __init__(self, wall: Wall) -> None:
        self._sentries = wall.sentries
        self._geometry = WallGeometry(wall)
        self._moves = wall.moves
        self._corners = self._upright_edges()
        self._last: list[tuple[list[float], TransparentMesh]] = [([], np.empty(0))] * len(
            wall.sentries
        )
        self._fans = [_even_fan(sentry) for sentry in wall.sentries]

    def triangles(self, frame: Frame) -> list[TransparentMesh]:
        """The triangles of each cone that is near the climber."""
        if self._moves:
            self._geometry.move(frame.panel_rotations, frame.panel_shifts)
            self._corners = self._upright_edges()
        com = frame.com.tolist()
        cones = []
        for index, pose in enumerate(frame.sentries.tolist()):
            sentry = self._sentries[index]
            was, cone = self._last[index]
            if math.dist(pose[:3], com) < sentry.range + DRAWN_WITHIN:
                if self._moves or pose != was:
                    cone = self._cone(sentry, self._fans[index], pose)
                    self._last[index] = pose, cone
                cones.append(cone)
        return cones

    def _upright_edges(self) -> Array:
        """The X and Y of the boxes' upright edges, as complex numbers."""
        centres, axes, halves, _ = self._geometry.boxes
        corners = _CORNERS * halves[:, None] @ axes + centres[:, None]
        return np.asarray(corners[..., 0] + 1j * corners[..., 1]).ravel()

    def _cone(self, sentry: Sentry, fan: Array, pose: list[float]) -> TransparentMesh:
        x, y, z, heading, alarm = pose
        ahead = math.radians(heading + 90)
        offsets = (self._corners - complex(x, y)) * complex(math.cos(ahead), -math.sin(ahead))
        angles = np.angle(offsets)
        angles = angles[(np.abs(angles) < fan[-1] - GRAZE) & (np.abs(offsets) < sentry.range)]
        angles = np.sort(np.concatenate([fan, angles - GRAZE, angles + GRAZE])) + ahead
        ways = np.zeros((len(angles), 3))
        ways[:, 0], ways[:, 1] = np.cos(angles), np.sin(angles)
        eye, waist = np.array([(x, y, z + EYE_HEIGHT), (x, y, z + WAIST)])
        boxes = self._geometry.boxes.near(eye, sentry.range)
        far, near = (boxes.ray_lengths(start, ways, sentry.range) for start in (eye, waist))
        far = np.maximum(far, near)  # it sees under a beam, too
        rim = np.maximum(far - RIM[0], 0.0)
        near = np.minimum(near, rim)
        stops = np.empty((6, len(ways), 7))  # in pairs: the strong light, the faint, the rim
        stops[:, :, :3] = np.array([0 * far, near, near, rim, rim, far])[:, :, None] * ways
        stops[:, :, :3] += (x, y, z + LIFT)
        stops[:, :, 3:6] = alarm_colour(alarm)
        stops[0, :, 6] = OPACITY[0]
        stops[2:4, :, 6] = OPACITY[2]
        stops[4:, :, 6] = RIM[1]
        stops[1, :, 6] = OPACITY[0] + (OPACITY[1] - OPACITY[0]) / sentry.range * near
        stops[:4, :, 6] *= 1 + (ALARMED - 1) * alarm
        inner, outer = stops[0::2], stops[1::2]
        a, b, c, d = inner[:, :-1], outer[:, :-1], outer[:, 1:], inner[:, 1:]
        return np.asarray(np.array([a, b, c, a, c, d]).transpose(1, 2, 0, 3).reshape(-1, 3, 7))


def _even_fan(sentry: Sentry) -> Array:
    """Evenly spaced angles across a sentry's cone, from its middle."""
    half = math.radians(sentry.angle) / 2
    return np.linspace(-half, half, math.ceil(2 * half / ARC_STEP) + 1)
