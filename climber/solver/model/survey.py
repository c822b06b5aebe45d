"""Looks a wall over for everything that a hand or a foot could use, within the route's rules."""

import math
from collections.abc import Callable, Iterator
from functools import lru_cache

import numpy as np
from scipy.spatial import cKDTree

from climber.base.terms import FEET, HANDS, Array
from climber.body.grip import Grip, foot_grip, hand_grip
from climber.body.grip_model import Grips
from climber.sim.frame import Frame
from climber.sim.limb_commands import site_at
from climber.solver.model.leg import Leg
from climber.solver.model.sites import EDGE, HAND, HEEL, OFF, TOE, USES, Site
from climber.wall.contact_site import ContactSite, on_face, on_hold
from climber.wall.model import Wall
from climber.wall.mountain.tiles import mountain_rock
from climber.wall.parts.holds import GRAB_RADIUS, GRIP_STANDOFF, HOLD_KINDS, Hold
from climber.wall.parts.panels import Panel
from climber.wall.placed import Placed
from climber.wall.queries.solids import Solids
from climber.wall.rock.mesh import TriangleMesh
from climber.wall.rock.solid import Rock
from climber.wall.rules import foot_refusal

HOOKABLE = 0.018  # m: the least depth of a hold that takes a heel or a toe
SMEAR_SPACING = 0.35  # m
SMEAR_RANGE = 1.9  # m from the nearest handhold
LOWEST_FOOT = 0.08  # m above the ground
ROCK_CELL = 0.2  # m: rock is felt once in each cube of this size, at its most level place
PAST_FINISH = 0.6  # m above the finish, to which rock is felt
UNDER_LEG = 1.1  # m under the centre of mass, from which a leg is surveyed
SURE_HAND = 1.0  # of the fingers' strength, that a handhold of a leg must have
FLOOR = 0.8  # the upward part of the normal of rock that is walked on, and not climbed
UNDER_LEDGE = 0.02  # m under a ledge, up to which a leg that ends on it is surveyed
ONE_LEDGE = 0.2  # m, within which two sites of a leg count as one
LINE = 1.0  # m to either side of the line of a route, and behind it
SLAB = 0.2  # m further behind it, for each metre up
LEVEL = 0.35  # the upward part of a face's normal, from which it is worth feeling
HAND_CELL = 0.3  # m: of the handholds on rock, the best in each cube of this size is kept
LEAST_HAND = 0.35  # of the fingers' strength, that rock must hold downward
LEAST_FOOT = 0.5  # body weights
CACHED_SITES = 8192  # the problems of a board share their holds and smears
_DOWN = np.array([0.0, 0.0, -1.0])


def survey(
    wall: Wall, fingers: float, check: Callable[[], None] = lambda: None, above: Frame | None = None
) -> list[Site]:
    """``check`` is called often, and may end a long survey by raising.

    Rock is slow to feel. Given a frame, it is felt only along the line from there to the finish.
    """
    sites: list[Site] = []
    for hold in wall.holds.values():
        check()
        sites += on_marked(hold, fingers, hold.id in wall.route.finish)
    for rock in wall.rocks:
        sites += _on_rock(wall, _probes(wall, rock, above), fingers, check)
    hands = [site.contact.point for site in sites if site.use == HAND]
    sites += _smears(wall, np.array(hands)) if hands else ()
    return [s for s in sites if s.use == HAND or not foot_refusal(wall.route, s.contact.panel)]


def survey_leg(
    wall: Wall, fingers: float, check: Callable[[], None], start: Frame, leg: Leg
) -> list[Site]:
    """The sites on a mountain, from the feet to the end of a leg."""
    assert wall.mountain
    rock = mountain_rock(wall.mountain.seed)
    low = max(start.com[2] - UNDER_LEG, LOWEST_FOOT)
    high = leg.top + (-UNDER_LEDGE if leg.to_ledge else PAST_FINISH)
    keys = rock.keys_within(leg.xs, (low, high))
    probes = np.vstack([_level_places(rock.tile(key).mesh, high) for key in keys])
    x, _, z = probes.T
    is_wanted = (x > leg.xs[0]) & (x < leg.xs[1]) & (z > low)
    sites = _on_rock(wall, probes[is_wanted], fingers, check)
    sites = [site for site in sites if site.contact.axes[2, 2] < FLOOR]
    least = SURE_HAND * fingers * (not leg.bold)
    return _thinned([site for site in sites if site.use != HAND or site.grip.strength > least])


def _thinned(sites: list[Site]) -> list[Site]:
    """The best site of each ledge for each use, or a search would try a move once for each."""
    kept: list[Site] = []
    for site in sorted(sites, key=lambda site: -_ledge_depth(site.contact)):
        others = (other.contact.point for other in kept if other.use == site.use)
        if all(math.dist(site.contact.point, point) > ONE_LEDGE for point in others):
            kept.append(site)
    return kept


def _ledge_depth(contact: ContactSite) -> float:
    """The depth of its bearing surfaces, as far as they face up."""
    return max(depth * max(float(normal[2]), 0.0) ** 4 for normal, depth in contact.bearings)


def site_of(contact: ContactSite, use: int, fingers: float, probe: Array | None = None) -> Site:
    grip = hand_grip(contact, fingers) if use == HAND else foot_grip(contact, USES[use])
    return Site(contact, grip, use, contact.point if probe is None else probe)


@lru_cache(CACHED_SITES)
def on_marked(hold: Hold, fingers: float, is_finish: bool = False) -> tuple[Site, ...]:
    """A hold's sites. A foot chip is too poor to offer to a hand, unless it must be held."""
    uses = [EDGE]
    if not hold.feet_only and (hold.kind != "foot" or is_finish):
        uses += [HAND, HEEL, TOE] if hold.depth >= HOOKABLE else [HAND]
    return tuple(site_of(on_hold(hold, stood_on=use == EDGE), use, fingers) for use in uses)


def regripped(sites: list[Site], grips: Grips) -> list[Site]:
    """The sites with the grips of a user's model, if there is one. It is asked for left limbs."""
    if grips.model is None:
        return sites
    return [
        site._replace(
            grip=grips.on(FEET[0] if site.use else HANDS[0], site.contact, USES[site.use])
        )
        for site in sites
    ]


def present_sites(wall: Wall, frame: Frame, sites: list[Site], fingers: float) -> list[int]:
    """The number of the site that each limb is on. Those that the survey missed are added."""
    placed = Placed(wall, frame.panel_rotations, frame.panel_shifts)
    on = [OFF] * 4
    marked = {(s.contact.id, s.use): i for i, s in enumerate(sites) if s.contact.marked}
    for limb, hold in enumerate(frame.holds):
        if hold is None:
            continue
        use = HAND if limb in HANDS else USES.index(frame.hooks[limb] or "edge")
        named = frame.hold_kinds[limb] in HOLD_KINDS
        x, y, z = frame.tips[limb].tolist()
        if named and (hold, use) in marked:
            on[limb] = marked[hold, use]
        elif found := site_at(placed, hold if named else (x, y, z), limb, USES[use or EDGE]):
            on[limb] = len(sites)
            sites.append(site_of(found, use, fingers))
    return on


def _smears(wall: Wall, hands: Array) -> Iterator[Site]:
    """A grid on each face. It is centred across the face, so that a mirror image has its own."""
    solids = Solids(wall)
    near_hands = cKDTree(hands)
    holds = cKDTree(wall.grip_points)
    for panel in wall.faces:
        places = _smear_places(panel, hands)
        points = panel.point(0, 0, GRIP_STANDOFF) + places @ panel.axes[:2]
        is_open = (points[:, 2] >= LOWEST_FOOT) & (near_hands.query(points)[0] <= SMEAR_RANGE)
        is_open &= holds.query(points)[0] > 1.25 * GRAB_RADIUS
        for (right, up), point in zip(places[is_open].tolist(), points[is_open], strict=True):
            if not len(solids.near(point[None], GRIP_STANDOFF / 2).points):
                yield _smear(panel, right, up)


def _smear_places(panel: Panel, hands: Array) -> Array:
    """The grid's places on a face, as right and up, within the range of the handholds."""
    local = (hands - np.array(panel.origin)) @ panel.axes[:2].T
    first = np.maximum(local.min(axis=0) - SMEAR_RANGE, panel.bounds[0])
    last = np.minimum(local.max(axis=0) + SMEAR_RANGE, panel.bounds[1])
    # In cells. A volume's face may be small, so its middle is on the grid.
    offset = 0.5 * (panel.host is panel)
    first = np.ceil(first / SMEAR_SPACING - offset)
    last = np.floor(last / SMEAR_SPACING - offset)
    cells = np.reshape(np.meshgrid(*map(np.arange, first, last + 1), indexing="ij"), (2, -1)).T
    places: Array = (cells + offset) * SMEAR_SPACING
    if panel.outline:
        return places[[panel.distance_off((right, up)) <= 0 for right, up in places.tolist()]]
    return places


@lru_cache(CACHED_SITES)
def _smear(panel: Panel, right: float, up: float) -> Site:
    point = panel.point(right, up, GRIP_STANDOFF)
    return Site(on_face(panel, point), _smear_grip(panel), EDGE, point)


@lru_cache(CACHED_SITES)
def _smear_grip(panel: Panel) -> Grip:
    right, up = panel.bounds.mean(axis=0)
    return foot_grip(on_face(panel, panel.point(right, up, GRIP_STANDOFF)))


def _level_places(mesh: TriangleMesh, below: float = math.inf) -> Array:
    """The most level place under some height, in each cube that has one."""
    corners = mesh.vertices[mesh.faces]
    corners = corners[corners[:, :, 2].max(axis=1) < below]
    normals = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
    level = normals[:, 2] / np.maximum(np.linalg.norm(normals, axis=1), 1e-15)
    order = np.argsort(-level)[: int((level > LEVEL).sum())]
    centres = corners[order].mean(axis=1)
    _, firsts = np.unique(np.floor(centres / ROCK_CELL), axis=0, return_index=True)
    return np.asarray(centres[firsts].round(3))


def _probes(wall: Wall, rock: Rock, above: Frame | None) -> Array:
    top = np.inf if wall.route.finish else (wall.route.finish_height or np.inf) + PAST_FINISH
    probes = _level_places(rock.drawn)
    wanted = (probes[:, 2] > LOWEST_FOOT) & (probes[:, 2] < top)
    if above:
        right, _, out = above.face * (1, 1, 0)
        ends = np.array([above.com, *(wall.holds[name].grip_point for name in wall.route.finish)])
        across = probes @ right
        way = probes - above.com
        wanted &= (across > (ends @ right).min() - LINE) & (across < (ends @ right).max() + LINE)
        wanted &= (way[:, 2] > -2 * LINE) & (-way @ out < LINE + SLAB * np.maximum(way[:, 2], 0))
    return probes[wanted]


def _on_rock(wall: Wall, probes: Array, fingers: float, check: Callable[[], None]) -> list[Site]:
    placed = Placed.at_rest(wall)
    feet = []
    hands: dict[tuple[float, ...], tuple[float, Site]] = {}
    for probe in probes:
        check()
        if (found := placed.site_near(probe, foot=True)) and not found.marked:
            site = site_of(found, EDGE, fingers, probe)
            if site.grip.capacity(_DOWN) > LEAST_FOOT:
                feet.append(site)
        if (found := placed.site_near(probe, foot=False)) and not found.marked:
            site = site_of(found, HAND, fingers, probe)
            pull = _DOWN + 0.3 * found.axes[2]
            worth = site.grip.capacity(pull / np.linalg.norm(pull)) / fingers
            cell = tuple(np.floor(found.point / HAND_CELL).tolist())
            if worth > hands.get(cell, (LEAST_HAND,))[0]:
                hands[cell] = worth, site
    return feet + [site for _, site in hands.values()]
