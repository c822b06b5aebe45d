"""A wall with its moving panels posed, and the search for a contact site on it."""

from collections.abc import Iterable
from typing import NamedTuple, Self

import numpy as np

from climber.base.terms import Array
from climber.base.vectors import length
from climber.wall.contact_site import ContactSite, on_face, on_hold, on_rock
from climber.wall.model import Wall
from climber.wall.parts.holds import GRAB_RADIUS, GRIP_STANDOFF, Hold
from climber.wall.parts.panels import Panel, Volume
from climber.wall.queries.boxes import Boxes

LEAST_ROOM = GRIP_STANDOFF / 2  # m from a bare place to any other solid
FEW_GROUPS = 16  # with no more groups of holds than this, culling costs more than it saves


class Placed(NamedTuple):
    """A wall at one instant.

    A point that is on panel i at rest is now at ``rotations[i] @ point + shifts[i]``.
    """

    wall: Wall
    rotations: Array
    shifts: Array

    @classmethod
    def at_rest(cls, wall: Wall) -> Self:
        count = len(wall.panels)
        return cls(wall, np.tile(np.eye(3), (count, 1, 1)), np.zeros((count, 3)))

    def now(self, site: ContactSite) -> ContactSite:
        """A contact site, moved from rest to where its panel is now."""
        index = self.wall.panel_indices.get(site.panel)
        if index is None or self.wall.panels[index].motion is None:
            return site
        return site.moved(self.rotations[index], self.shifts[index])

    def point_of(self, site: ContactSite) -> Array:
        """Where a contact site's point is now. It is quicker than moving the whole site."""
        return self.carried(site.point, site.panel)

    def carried(self, point: Array, panel: str) -> Array:
        """Where a point is now that is on a panel, given by its id, at rest."""
        index = self.wall.panel_indices.get(panel) if self.wall.moves else None
        if index is None:
            return point
        return np.asarray(self.rotations[index] @ point + self.shifts[index])

    @property
    def grip_points(self) -> Array:
        """Where every hold's grip point is now, in the wall's order."""
        if not self.wall.moves:
            return self.wall.grip_points
        panels = self.wall.hold_panels
        turned = self.rotations[panels] @ self.wall.grip_points[:, :, None]
        return np.asarray(turned[:, :, 0] + self.shifts[panels])

    def holds_near(self, point: Array, radius: float) -> list[Hold]:
        """The holds whose grip points are within a radius of a point, nearest first."""
        found = []
        for panel in self._hold_groups_near(point, radius):
            at_rest = (
                point if panel is None else (point - self.shifts[panel]) @ self.rotations[panel]
            )
            found += self.wall.hold_groups[panel].near(at_rest, radius)
        return [self.wall.holds_in_order[number] for _, number in sorted(found)]

    def _hold_groups_near(self, point: Array, radius: float) -> Iterable[int | None]:
        """The keys of those ``Wall.hold_groups`` that may have a hold within the radius."""
        groups = self.wall.hold_groups
        if len(groups) <= FEW_GROUPS:
            return groups
        close = np.abs(self.grip_points - point).max(axis=1) <= radius
        return groups.keys() & {None, *self.wall.hold_panels[close].tolist()}

    def site_near(self, point: Array, foot: bool, hooked: bool = False) -> ContactSite | None:
        """What a limb takes at a point: a hold, or else rock, or else a bare face, or None.

        The point is in the world as it is now, and the site is given for the wall at rest.
        """
        for hold in self.holds_near(point, GRAB_RADIUS):
            if foot or not hold.feet_only:
                return on_hold(hold, stood_on=foot and not hooked)
        for rock in self.wall.rocks:
            if site := on_rock(rock, point, foot):
                return site
        return self._face_near(point)

    def _face_near(self, point: Array) -> ContactSite | None:
        """The nearest bare place on a panel or a volume, if one is within reach of a point."""
        wall = self.wall
        at_rest = ((point - self.shifts)[:, None] @ self.rotations)[wall.solid_panels, 0]
        indices = list(range(len(at_rest)))
        if len(indices) > 1:
            close = Boxes.at_rest(wall).lower_bounds(at_rest) <= GRAB_RADIUS + GRIP_STANDOFF
            indices = np.flatnonzero(close).tolist()
        nearest = None
        least = GRAB_RADIUS
        for index in indices:
            solid = wall.solids[index]
            for face in solid.faces.values() if isinstance(solid, Volume) else (solid,):
                site = on_face(face, at_rest[index])
                distance = length(site.point - at_rest[index])
                if distance <= least and not self._is_covered(site, face, indices):
                    nearest = site
                    least = distance
        return nearest

    def _is_covered(self, site: ContactSite, face: Panel, solids: list[int]) -> bool:
        """Whether one of some volumes, or a volume's own panel, leaves a limb no room at a site."""
        if face.host is not face and face.host.local(site.point)[2] < LEAST_ROOM:
            return True
        return any(
            solid.panel.id == site.panel and solid.distances(site.point[None])[0] < LEAST_ROOM
            for solid in map(self.wall.solids.__getitem__, solids)
            if isinstance(solid, Volume)
        )
