"""Finds the top edges that hands can catch: of blocks, panels and rock alike."""

import math
from typing import NamedTuple

import numpy as np

from climber.base.terms import Array
from climber.base.vectors import DOWN, UP, crossed, level_direction
from climber.movement.sensing.probes import Probes, Surface
from climber.wall.contact_site import ContactSite

LEVEL_TOP = math.cos(math.radians(42))  # the least upward part of a top's normal
SEARCH_STEP = 0.08  # m between the rays that feel for a top. A thinner wall may be missed.
LIP = 0.012  # m under the top, where its face is looked for
FINGER_ROOM = 0.08  # m that must be clear behind the edge
UNEVEN = 0.25  # m that an edge may rise, fall or recede from one place to the next
KNUCKLE = (0.03, 0.02)  # m out from the edge and above it, where a forearm clears the face
# Fingers over an edge, with the palm on the face, hold as if its top were tipped back by this.
HOOKING = math.radians(30)
STANDING_ROOM = (0.35, 1.3)  # m that must be clear behind an edge and over it, to get on top


class Edge(NamedTuple):
    point: Array
    out: Array  # level, away from the face
    top: Surface

    @property
    def right(self) -> Array:
        """The direction along it, to the right of a climber who faces it."""
        return crossed(UP, self.out)

    @property
    def knuckle(self) -> Array:
        return np.asarray(self.point + KNUCKLE[0] * self.out + KNUCKLE[1] * UP)


def find_edge(
    probes: Probes, centre: Array, ahead: Array, heights: tuple[float, float], within: float
) -> Edge | None:
    """The edge in front of a body, between two heights, at its nearest to the body.

    On a mountain, a ledge with no room to stand on is a hold, and is passed over.
    """
    low, high = heights
    over = np.array([centre[0], centre[1], high])
    for distance in np.arange(SEARCH_STEP, within + SEARCH_STEP, SEARCH_STEP):
        top = probes.ray(over + distance * ahead, DOWN, high - low)
        if top and top.normal[2] >= LEVEL_TOP:
            # A sloping top is lower at its edge than where the ray met it.
            fall = SEARCH_STEP * max(0.0, -top.normal @ ahead / top.normal[2])
            under = np.array([centre[0], centre[1], top.point[2] - LIP - fall])
            face = probes.ray(under - UNEVEN * ahead, ahead, distance + UNEVEN)
            if face and face.normal[2] < LEVEL_TOP and level_direction(face.normal).any():
                out = level_direction(face.normal)
                edge = edge_near(probes, under + out * ((face.point - under) @ out), out)
                is_hold = probes.on_mountain and not (edge and has_room(probes, edge))
                if not is_hold:
                    return edge
    return None


def edge_near(probes: Probes, point: Array, out: Array) -> Edge | None:
    """The edge at about a point, if it goes on that far."""
    top = probes.ray(point - FINGER_ROOM / 2 * out + UNEVEN * UP, DOWN, 2 * UNEVEN)
    if top is None or top.normal[2] < LEVEL_TOP:
        return None
    height = top.point[2] - FINGER_ROOM / 2 * (top.normal @ out) / top.normal[2]
    outside = np.array([point[0], point[1], height]) + UNEVEN * out
    face = probes.ray(outside - LIP * UP, -out, 2 * UNEVEN)
    if face is None or level_direction(face.normal) @ out < 0.5:
        return None
    if probes.ray(outside + FINGER_ROOM * UP, -out, face.distance + FINGER_ROOM):
        return None  # a seam between two solids
    return Edge(face.point + LIP * UP, level_direction(face.normal), top)


def hand_places(probes: Probes, edge: Edge, apart: float) -> tuple[Edge, Edge] | None:
    """For the left hand and the right. Near an end of the edge they move in from it."""
    for slide in (0.0, -apart / 3, apart / 3):
        left, right = (
            edge_near(probes, edge.point + (slide + side * apart / 2) * edge.right, edge.out)
            for side in (-1, 1)
        )
        if left and right:
            return left, right
    return None


def hold_on(probes: Probes, edge: Edge) -> ContactSite:
    bears = math.cos(HOOKING) * edge.top.normal - math.sin(HOOKING) * edge.out
    return probes.site_on(edge.top, "ledge", edge.knuckle, edge.out, bears / np.linalg.norm(bears))


def has_room(probes: Probes, edge: Edge) -> bool:
    """Whether a body could get onto the top there."""
    behind, over = STANDING_ROOM
    start = edge.point + behind * UP
    return not (
        probes.ray(start + FINGER_ROOM * edge.out, -edge.out, behind + FINGER_ROOM)
        or probes.ray(start - FINGER_ROOM * edge.out, UP, over - behind)
    )
