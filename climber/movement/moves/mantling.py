"""What hanging from an edge and getting over it have in common. Only the muscles move the body."""

import math

import numpy as np

from climber.base.terms import FEET, HANDS, Array
from climber.base.vectors import UP, at_most, interpolate, level_direction
from climber.control.targets.ik_step import move_root
from climber.control.targets.target_pose import turn_between
from climber.movement.context import Context
from climber.movement.headings import axes, heading_of, leaning
from climber.movement.sensing.edges import Edge, edge_near
from climber.movement.sensing.probes import Surface
from climber.wall.contact_site import ContactSite, on_hold
from climber.wall.parts.holds import GRIP_STANDOFF

# The shoulders' way past the hands: arm's lengths up and in, and radians forward.
WAY = np.array(
    [
        (-0.94, -0.47, 0.3),
        (-0.47, -0.44, 0.26),
        (-0.16, -0.48, 0.35),
        (0.08, -0.18, 1.0),
        (0.39, -0.2, 1.05),
        (0.78, 0.0, 1.05),
    ]
).T
# With no face for the feet, the weight must stay under the hands.
FREE_WAY = np.array([(-0.47, -0.44, 0.26), (-0.16, -0.36, 0.26), (0.39, 0.0, 0.7)]).T
# With the forearms level the elbows can hardly press, so the feet must be high enough to bear.
FEET_BELOW = (0.6, 0.66)  # m under the edge, once the hips are high and far enough out
FACE_BELOW = 0.82  # m under the edge, that a face must go down to for the feet to use it
KNEE_ROOM = (0.2, 0.42), (0.78, 0.1)  # m from the hips to the face, and then down to a foot
KNEE_BELOW = 0.15  # m under the hips, where that room is measured
WORTH_A_STEP = 0.16  # m up or across
STEP_TICKS = 16  # after which a foot makes do with wherever it touches
TOUCHING = 0.02  # m
HURRYING = 0.12  # m from its place, beyond which a foot goes as fast as it can
FEET_OUT = 0.14  # m to each side
FOOTHOLD = (0.2, 0.12)  # m across and up or down from its place, within which a foot takes a hold
ROCK_FOOTHOLD = 0.22  # m from its place, within which it takes a ledge of rock
FOOT_REACH = 0.45  # m under an overhang, that a foot still gets to
SHEER = 0.09  # the sine of an overhang on which a smear is as good as on a vertical face
TOO_STEEP = 0.35  # and of one on which it is no help
PIKE = (0.5, 0.75)  # m forward and down from its hip, of a foot with no face to go to
STRETCHED = 0.96  # of its reach, at which a leg comes off the wall
STEERING = (3, 0.04, 0.08)  # movements of the targets in a tick, and the metres and radians of each
_WEIGHTS = np.diag([1, 1, 1, 0.3, 0.3, 0.3])


def held_edge(context: Context) -> Edge | None:
    """The edge between the hands, if either is on a ledge."""
    anchors = context.anchors
    hands = [h for h in HANDS if (on := anchors.sites[h]) and on.kind == "ledge"]
    if not hands:
        return None
    points = anchors.points[hands] if len(hands) == 2 else context.body.tips[:2]
    point = points.mean(axis=0)
    out = level_direction(anchors.faces[hands, 2].mean(axis=0))
    point += out * ((anchors.points[hands[0]] - point) @ out) + UP * (
        anchors.points[hands[0]] - point
    )
    return edge_near(context.probes, point - GRIP_STANDOFF * out, out)


def height(context: Context, edge: Edge) -> float:
    """The height of the shoulders over the hands, in arm's lengths."""
    return float(context.body.keyjoints[:2, 2].mean() - edge.knuckle[2]) / context.arm


def steer(context: Context, edge: Edge, up: float, way: Array = WAY) -> None:
    """Move the targets toward the place on the shoulders' way at some height."""
    target = context.target
    level = axes(heading_of(-edge.out))
    inward, pitch = (interpolate(up, way[0], row) for row in way[1:])
    rotation = level.T @ leaning(pitch, 0.0)
    shoulders = edge.knuckle + context.arm * np.array([0.0, inward, up]) @ level
    context.limbs.update_targets()
    target.steered = True
    (count, most, most_turn) = STEERING
    for _ in range(count):
        trunk = target.body.pose[:3]
        turned = target.body.rotations[0]
        goal = shoulders - rotation @ ((target.targets[:2].mean(axis=0) - trunk) @ turned)
        turn = at_most(turn_between(turned, rotation), most_turn)
        move_root(target, np.concatenate([at_most(goal - trunk, most), turn]), _WEIGHTS)


def step_feet(context: Context, edge: Edge, ages: list[int], highest: float = math.inf) -> bool:
    """Walk the feet up the face, and along it after the hands. Say if one is on its way.

    ``ages`` counts the ticks of each foot's step. No foot is put above ``highest``.
    """
    anchors = context.anchors
    aims = context.limbs.state.aims
    for foot in sorted(FEET, key=lambda foot: anchors.points[foot, 2]):
        place = _foot_place(context, edge, foot)
        place[2] = min(place[2], highest)
        aim = aims[foot]
        ages[foot] = ages[foot] + 1 if aim else 0
        if aim and aim.site and aim.grip and ages[foot] > STEP_TICKS:
            out = context.placed.now(aim.site).axes[2]
            if aim.site.marked:
                if ages[foot] > 2 * STEP_TICKS:
                    _smear(context, edge, foot, place)
                    ages[foot] = 0
            elif (context.body.tips[foot] - aim.point) @ out < TOUCHING:
                context.limbs.take(foot, aim.site, aim.grip)  # one smear is as good as another
            elif ages[foot] > 2 * STEP_TICKS:
                context.limbs.release(foot)
        elif aim is None:
            way = (place - anchors.points[foot]) / context.scale
            useful = max(way[2], abs(way @ edge.right)) > WORTH_A_STEP
            if not anchors.held[foot] or (useful and anchors.held[2:].all()):
                _set_foot(context, edge, foot, place)
        if aim := aims[foot]:
            aim.snatching = math.dist(aim.point, context.body.tips[foot]) > HURRYING
    return any(aims[2:])


def _foot_place(context: Context, edge: Edge, foot: int) -> Array:
    side = foot - FEET[0]
    hip = context.body.keyjoints[foot]
    face = context.probes.ray(hip - KNEE_BELOW * context.scale * UP, -edge.out, context.scale)
    room = face.distance if face else float((hip - edge.point) @ edge.out)
    below = interpolate(room / context.scale, *KNEE_ROOM)
    up = min(-FEET_BELOW[side], (hip[2] - edge.point[2]) / context.scale - below)
    return np.asarray(
        edge.point + context.scale * (FEET_OUT * (2 * side - 1) * edge.right + up * UP)
    )


def _face(context: Context, edge: Edge, place: Array) -> Surface | None:
    """The wall under an edge at about a place, and no lower than a floor."""
    outside = place + FOOT_REACH * edge.out
    above = outside + (edge.point - place) * UP
    if floor := context.probes.floor_under(above, float(above[2] - place[2]) + 2 * GRIP_STANDOFF):
        outside[2] = floor.point[2] + 3 * GRIP_STANDOFF
    face = context.probes.ray(outside, -edge.out, 2 * FOOT_REACH)
    return face if face and face.normal[2] > -TOO_STEEP else None


def _set_foot(context: Context, edge: Edge, foot: int, place: Array) -> None:
    anchors = context.anchors
    if site := _foothold(context, edge, foot, place):
        context.limbs.reach(foot, site, "edge")
    elif (site := _ledge_of_rock(context, edge, place)) is None:
        _smear(context, edge, foot, place)
    elif not anchors.held[foot] or math.dist(site.point, anchors.points[foot]) > WORTH_A_STEP:
        context.limbs.reach(foot, site, "edge")


def _foothold(context: Context, edge: Edge, foot: int, place: Array) -> ContactSite | None:
    """The nearest hold to a foot's place that no limb has, if one is near enough to do as well."""
    aims = context.limbs.state.aims
    taken = {site.id for site in (*context.anchors.sites, *(a and a.site for a in aims)) if site}
    offsets = (context.wall.grip_points - place) @ np.array([edge.right, UP, edge.out]).T
    misses = np.linalg.norm(offsets / (*FOOTHOLD, FOOT_REACH), axis=1) / context.scale
    holds = list(context.wall.holds.values())
    for index in sorted(np.flatnonzero(misses < 1), key=misses.__getitem__):
        hold = holds[index]
        site = on_hold(hold, stood_on=True)
        facing = site.axes[2] @ edge.out > 1 - TOO_STEEP and not hold.panel.motion
        if facing and hold.id not in taken and not context.limbs.refusal(foot, site):
            return site
    return None


def _ledge_of_rock(context: Context, edge: Edge, place: Array) -> ContactSite | None:
    """The nearest one to a foot's place, if it is near enough to do as well."""
    for rock in context.wall.rocks:
        for ledge in rock.ledges_near(place, ROCK_FOOTHOLD * context.scale):
            if ledge[2] < edge.point[2] - FEET_BELOW[0] * context.scale:
                return context.placed.site_near(ledge, foot=True)
    return None


def _smear(context: Context, edge: Edge, foot: int, place: Array) -> None:
    if face := _face(context, edge, place):
        point = face.point + GRIP_STANDOFF * face.normal
        smear = context.probes.site_on(face, "face", point, face.normal, face.normal)
        context.limbs.reach(foot, smear, "edge")


def stretch(context: Context, foot: int) -> float:
    body = context.body
    return float(np.linalg.norm(body.keyjoints[foot] - body.tips[foot]) / context.model.reach[foot])


def pike(context: Context, edge: Edge) -> None:
    """Aim the legs out in front, which keeps the chest near the edge and the weight under it."""
    for foot in FEET:
        way = context.scale * (PIKE[0] * edge.out + PIKE[1] * UP)
        context.limbs.aim(foot, context.body.keyjoints[foot] - way, "edge")


def footing(context: Context, edge: Edge) -> float:
    """How much help the feet get under the edge: from 1 on a vertical face, to 0 with no face."""
    face = _face(context, edge, edge.point - FACE_BELOW * context.scale * UP)
    return interpolate(-face.normal[2], (SHEER, TOO_STEEP), (1, 0)) if face else 0.0
