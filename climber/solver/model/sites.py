"""The places that hands and feet can take, as arrays for the reach model."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from climber.base.compiled import ANY, Struct, floats, ints
from climber.base.terms import Array, Flags, Indices
from climber.body.grip import GRIP_FACES, Grip
from climber.wall.contact_site import ContactSite
from climber.wall.placed import Placed

USES = ("hand", "edge", "heel", "toe")
HAND, EDGE, HEEL, TOE = range(len(USES))
OFF = -1  # in place of a site's number, for a limb that is on nothing
STEEP_SMEAR = -0.2  # the upward part of a face's normal


class Site(NamedTuple):
    """One way of using one place, as the wall stands at rest."""

    contact: ContactSite
    grip: Grip
    use: int
    probe: Array  # the point to aim at, where there is no marked hold to name


class Sites(Struct):
    points: Array = floats(ANY, 3)
    axes: Array = floats(ANY, 3, 3)
    directions: Array = floats(ANY, GRIP_FACES, 3)
    limits: Array = floats(ANY, GRIP_FACES)  # body weights
    best: Array = floats(ANY, 3)
    holding: Array = floats(ANY)  # body weights, on its best surface
    outward: Array = floats(ANY)  # and out from the wall
    uses: Indices = ints(ANY)
    bare: Indices = ints(ANY)  # 1 for a smear

    def __init__(self, sites: Sequence[Site]) -> None:
        self.each = tuple(sites)
        self.points = np.array([site.contact.point for site in sites])
        self.axes = np.array([site.contact.axes for site in sites])
        self.directions = np.array([site.grip.directions for site in sites])
        self.limits = np.array([site.grip.limits for site in sites])
        self.best = np.array([site.grip.best for site in sites])
        self.holding = np.array([site.grip.strength for site in sites])
        away = np.einsum("ijk,ik->ij", self.directions, self.axes[:, 2]).argmax(axis=1)
        self.outward = self.limits[np.arange(len(sites)), away]
        self.uses = np.array([site.use for site in sites])
        self.bare = np.array([site.contact.kind == "face" for site in sites])
        self._at_rest = [a.copy() for a in (self.points, self.axes, self.directions, self.best)]

    @property
    def only_steady(self) -> Flags:
        """The smears on a face that overhangs, which no foot can stand on."""
        return np.asarray((self.bare == 1) & (self.axes[:, 2, 2] < STEEP_SMEAR))

    def follow(self, placed: Placed) -> None:
        """Move the sites to where their panels are."""
        wall = placed.wall
        points, axes, directions, best = self._at_rest
        for index, panel in enumerate(wall.panels if wall.moves else ()):
            if panel.motion:
                own = [i for i, site in enumerate(self.each) if site.contact.panel == panel.id]
                turn = placed.rotations[index].T
                self.points[own] = points[own] @ turn + placed.shifts[index]
                self.axes[own] = axes[own] @ turn
                self.best[own] = best[own] @ turn
                self.directions[own] = directions[own] @ turn
