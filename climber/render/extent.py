"""The space that a wall takes up, and the direction that it faces as a whole."""

import math

import numpy as np

from climber.base.terms import FEET, LIMBS, Array
from climber.wall.contact_site import ContactSite
from climber.wall.model import Wall
from climber.wall.motion import MovingPanel
from climber.wall.parts.motions import Hang
from climber.wall.parts.panels import Panel
from climber.wall.placed import Placed

HANGING_SWING = math.radians(25)  # each way: about the most that a climber swings a hanging panel
PERIOD_SAMPLES = 12  # places in one period of a driven panel


def swept(panel: Panel, points: Array) -> Array:
    """Copies of some points on a panel, at samples along the whole of its travel."""
    if (motion := panel.motion) is None:
        return points
    moving_panel = MovingPanel(panel, 0, motion)
    if isinstance(motion, Hang):
        travels = [-HANGING_SWING, 0.0, HANGING_SWING]
    else:
        travels = [
            moving_panel.travel_at(motion.period * k / PERIOD_SAMPLES)
            for k in range(PERIOD_SAMPLES)
        ]
    return np.concatenate(
        [points @ turn.T + shift for turn, shift in map(moving_panel.transform_at, travels)]
    )


def corners(panel: Panel, margin: float = 0.0, out: float = 0.0) -> Array:
    """The corners of a panel's bounds, grown by ``margin`` at the sides and top, and by ``out``."""
    (left, bottom), (right, top) = panel.bounds.tolist()
    return np.array(
        [
            panel.point(across, up, depth)
            for across in (left - margin, right + margin)
            for up in (bottom, top + margin)
            for depth in (-panel.depth, out)
        ]
    )


def bare_starts(wall: Wall) -> list[ContactSite]:
    """The contact sites of the route's start that are not marked holds."""
    placed = Placed.at_rest(wall)
    found = (
        placed.site_near(np.array(place, dtype=float), LIMBS.index(limb) in FEET)
        for limb, place in wall.route.start.items()
        if not isinstance(place, str)
    )
    return [site for site in found if site and not site.marked]


def facing(wall: Wall) -> Array:
    """The mean right, up and out axes of what is climbed: shorter, the more the faces differ."""
    if on_rock := [start.axes for start in bare_starts(wall) if start.kind == "rock"]:
        return np.asarray(np.mean(on_rock, axis=0))
    if not (faces := climbed(wall)):
        return Panel(
            "", (0.0, 0.0, 0.0), (1.0, 1.0), 0, wall.spawn.heading if wall.spawn else 0
        ).axes
    areas = [panel.size[0] * panel.size[1] for panel in faces]
    return np.asarray(np.average([panel.axes for panel in faces], axis=0, weights=areas))


def climbed(wall: Wall) -> list[Panel]:
    """The panels, and the blocks that have holds."""
    with_holds = {hold.panel.id for hold in wall.whole.holds.values()}
    return [panel for panel in wall.panels if not panel.is_block or panel.id in with_holds]


def landmarks(wall: Wall) -> Array:
    """The places on a course where someone stands: the spawn, the goal and the sentries' paths."""
    places = [place.at for place in (wall.spawn, wall.goal) if place]
    places += [point for sentry in wall.sentries for point in sentry.path]
    return np.array(places, dtype=float).reshape(-1, 3)
