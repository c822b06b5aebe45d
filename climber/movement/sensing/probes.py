"""What is under, beside and above the climber, found by rays through the engine."""

import math
from typing import NamedTuple

import numpy as np

from climber.base.terms import Array
from climber.base.vectors import DOWN, UP, crossed, level_direction
from climber.physics.world import World
from climber.wall.contact_site import BROAD, BearingSurface, ContactSite

WALKABLE = math.cos(math.radians(50))  # the least upward part of a floor's normal
SHEER = math.sin(math.radians(25))  # the most upward or downward part of a wall's
SOLES = 0.14  # m from under the centre of mass, within which a floor still bears the feet
_AROUND = SOLES * np.array([(math.cos(a), math.sin(a), 0) for a in np.arange(6) * math.pi / 3])


class Surface(NamedTuple):
    distance: float
    point: Array
    normal: Array
    panel: int  # -1 for the ground or rock
    carrier: int
    tags: tuple[str, ...]


class Probes:
    """Ray casts, and the motion of the carriers that they hit."""

    def __init__(self, world: World) -> None:
        self._world = world
        self._moving_panels = world.moving_panels
        self._panels = world.wall.panels
        self.on_mountain = world.wall.mountain is not None

    def ray(self, start: Array, direction: Array, length: float) -> Surface | None:
        if (hit := self._world.cast(start, direction, length)) is None:
            return None
        tags = self._panels[hit.panel].tags if hit.panel >= 0 else ()
        return Surface(*hit, self.carrier(hit.panel), tags)

    def carrier(self, panel: int) -> int:
        return self._moving_panels.carrier_of_panel(panel)

    def floor_under(self, above: Array, within: float) -> Surface | None:
        """What can be stood on straight under a point."""
        hit = self.ray(above, DOWN, within)
        return hit if hit and hit.normal[2] >= WALKABLE else None

    def floor(self, centre: Array, within: float) -> Surface | None:
        """What can be stood on under the body, or failing that under the edge of its feet."""
        if under := self.floor_under(centre, within):
            return under
        around = filter(None, (self.floor_under(centre + offset, within) for offset in _AROUND))
        return min(around, key=lambda hit: hit.distance, default=None)

    def wall(self, start: Array, direction: Array, within: float) -> Surface | None:
        """A wall along a level direction, with its distance and its normal taken square to it."""
        hit = self.ray(start, direction, within)
        if hit is None or abs(hit.normal[2]) > SHEER:
            return None
        normal = level_direction(hit.normal)
        return hit._replace(distance=float((start - hit.point) @ normal), normal=normal)

    def motion(self, carrier: int, point: Array) -> tuple[Array, float]:
        """A carrier's velocity at a point in the coming tick, and its spin about the vertical."""
        if not carrier:
            return np.zeros(3), 0.0
        twist = self._moving_panels.twists[carrier] * self._moving_panels.coming_rates()[carrier]
        return twist[:3] + crossed(twist[3:], point), float(twist[5])

    def at_rest(self, carrier: int, point: Array) -> Array:
        if not carrier:
            return point
        rotation, shift = self._moving_panels.transform(carrier)
        return np.asarray((point - shift) @ rotation)

    def now(self, carrier: int, point: Array) -> Array:
        if not carrier:
            return point
        rotation, shift = self._moving_panels.transform(carrier)
        return np.asarray(rotation @ point + shift)

    def site_on(
        self, on: Surface, kind: str, point: Array, out: Array, bears: Array
    ) -> ContactSite:
        """A place for a limb on a surface. ``bears`` is the normal of what takes its load."""
        right = crossed(UP, out) if abs(out[2]) < WALKABLE else crossed((0, 1, 0) * np.ones(3), out)
        right /= np.linalg.norm(right)
        panel = self._panels[on.panel] if on.panel >= 0 else None
        here = ContactSite(
            panel.id if panel else kind,
            kind,
            point,
            np.array([right, crossed(out, right), out]),
            (BearingSurface(bears, BROAD),),
            panel.friction if panel else 1.0,
            panel.id if panel else "",
        )
        rotation, shift = self._moving_panels.transform(on.carrier)
        return here.moved(rotation.T, -shift @ rotation)
