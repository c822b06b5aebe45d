"""The hinge angles that put each limb's tip at a point, in closed form."""

import math

from climber.base.algebra import (
    add,
    clip,
    column,
    dot,
    norm,
    put_slice3,
    ramp,
    row,
    slice3,
    sub,
    times,
)
from climber.base.compiled import Struct, bools, entry_point, floats, inline, jitable, scratch
from climber.base.terms import TICK, Array, Flags, Vector
from climber.body.dynamics import BodyState, compute_totals, forward_kinematics
from climber.body.model import BodyModel, own_hinges

PASSES = 5  # of limbs and trunk in turn. Each leaves about a fifth of the miss.
INSET = math.radians(1)  # inside the engine's stops, so that a ragdoll can take over any pose
FASTEST_HINGES = (22.0 * TICK, 40.0 * TICK)  # radians: of a free limb, and over a planted foot
TWISTING = 0.25  # of the way to the wanted twist that a tick takes
TWIST_STEP = math.radians(8)
TWIST_TRIES = (12, 2)  # of an arm and a leg, to each side of a twist that cannot reach
# Near a sine of 1, a small change of twist swings the elbow far round the line to the hand.
EASY_TILT = 0.9
SOFTEST_KNEE = math.radians(10)
FASTEST_TRUNK_HINGE = 3.0 * TICK  # radians
RAISED_HAND = (-0.4, 1.1)  # arm's lengths over its shoulder, between which a girdle rises
SPREAD, TWIST = 1, 2  # their places among a limb's hinges
_ROOT_HALF = math.sqrt(0.5)


class LimbIkTargets(Struct):
    """What a pose should be, in the world."""

    centre: Array = floats(3)  # of mass
    tips: Array = floats(4, 3)
    twists: Array = floats(4)  # they give way if they must
    toes: Array = floats(4, 3)  # the way that each foot points, which gives way too
    fixed: Flags = bools(4)
    spine: Array = floats("hinges")  # the angles of the trunk's hinges, with the arms down
    rhythm: Array = floats("hinges")  # what a girdle adds to that with its arm overhead
    before: Array = floats("hinges")  # the angles in the last tick


@entry_point
def solve_limb_ik(model: BodyModel, body: BodyState, wanted: LimbIkTargets) -> None:
    """Find the hinges and the trunk's position. The centre of mass comes out exact."""
    for hinge in model.trunk_hinges:
        old = wanted.before[hinge]
        turn = _within(model, hinge, _trunk_angle(model, body, wanted, hinge)) - old
        body.pose[7 + hinge] = old + clip(turn, -FASTEST_TRUNK_HINGE, FASTEST_TRUNK_HINGE)
    forward_kinematics(model, body)
    for _ in range(PASSES):
        for limb in range(4):
            first = model.first_hinges[limb]
            count = len(own_hinges(model, limb))
            angles = scratch(model.sizes.limb_hinges)
            for i in range(count):  # a hinge with no name stays here
                angles[i] = _within(model, first + i, 0.0)
            _solve(model, body, wanted, limb, angles)
            widest = fastest = FASTEST_HINGES[int(wanted.fixed[limb])]
            for i in range(count):
                widest = max(widest, abs(angles[i] - wanted.before[first + i]))
            for i in range(count):
                old = wanted.before[first + i]
                body.pose[7 + first + i] = old + (angles[i] - old) * fastest / widest
        forward_kinematics(model, body)
        compute_totals(model, body)
        miss = sub(slice3(wanted.centre, 0), slice3(body.sums, 0))
        put_slice3(body.pose, 0, add(slice3(body.pose, 0), miss))
        forward_kinematics(model, body)


@jitable
def _trunk_angle(model: BodyModel, body: BodyState, wanted: LimbIkTargets, hinge: int) -> float:
    """A trunk hinge's wanted angle. A girdle rises with its hand's height over the shoulder."""
    angle = wanted.spine[hinge]
    for hand in range(2):
        if wanted.rhythm[hinge] and model.serves[hand, hinge]:
            line = sub(row(wanted.tips, hand), row(body.keyjoints, hand))
            up = dot(line, column(body.rotations, model.parents[hinge + 1], 2)) / model.reach[hand]
            angle += wanted.rhythm[hinge] * ramp(up, RAISED_HAND)
    return float(angle)


@inline
def _within(model: BodyModel, hinge: int, angle: float) -> float:
    return clip(angle, model.stops[hinge, 0] + INSET, model.stops[hinge, 1] - INSET)


@inline
def _corner(first: float, second: float, opposite: float) -> float:
    """The angle between two sides of a triangle."""
    return math.acos(clip((first**2 + second**2 - opposite**2) / (2 * first * second), -1.0, 1.0))


@jitable
def _solve(
    model: BodyModel, body: BodyState, wanted: LimbIkTargets, limb: int, angles: Array
) -> None:
    """Fill in one limb's angles. A right limb is solved as the mirror image of a left one."""
    first = model.first_hinges[limb]
    line = sub(row(wanted.tips, limb), row(body.keyjoints, limb))
    distance = max(norm(line), 1e-6)
    upper = model.upper_lengths[limb]
    bend = model.bend_hinges[limb] - first
    parent = model.parents[first + 1]
    if limb >= 2:
        _fold_leg(model, limb, distance, dot(line, row(wanted.toes, limb)) / distance, angles)
        span, offset = _knee_to_toe(model, limb, angles[model.tip_links[limb] - 1 - first])
        angle = offset - angles[bend]
    else:
        span = model.lower_lengths[limb]
        angle = _within(model, first + bend, math.pi - _corner(upper, span, distance))
        angles[bend] = angle
    forward = span * math.sin(angle)
    down = upper + span * math.cos(angle)
    line = times(line, math.hypot(forward, down) / distance)
    x = dot(line, column(body.rotations, parent, 0)) * (1 - 2 * (limb % 2))
    y, z = (
        dot(line, column(body.rotations, parent, 1)),
        dot(line, column(body.rotations, parent, 2)),
    )
    if limb < 2:  # into the axes of the shoulder's first two hinges
        x, y = (x + y) * _ROOT_HALF, (y - x) * _ROOT_HALF
    old = wanted.before[first + TWIST]
    least = math.inf
    # It tries a step toward the wanted twist, then the twist that it has, then others near that.
    for step in range(-1, 2 * TWIST_TRIES[limb // 2] + 1):
        aside = (step + 1) // 2 * TWIST_STEP * (1 - 2 * (step % 2))
        easing = step < 0
        change = TWISTING * (wanted.twists[limb] - old) if easing else aside
        twist = _within(model, first + TWIST, old + change)
        turn = twist if limb >= 2 else twist - math.pi / 4
        folded = -forward * math.sin(turn), forward * math.cos(turn), down
        miss, raised, spread = _swing(model, first, (x, y, z), folded, EASY_TILT if easing else 1.0)
        if miss < least:
            least = miss
            angles[0] = raised
            angles[SPREAD] = spread
            angles[TWIST] = twist
        if miss == 0:
            break


@jitable
def _knee_to_toe(model: BodyModel, limb: int, ankle: float) -> tuple[float, float]:
    """The distance from the knee to the toe, and the radians of that line from the shank."""
    _, ahead, up = row(model.tips, limb)
    forward = ahead * math.cos(ankle) - up * math.sin(ankle)
    down = model.lower_lengths[limb] - ahead * math.sin(ankle) - up * math.cos(ankle)
    return math.hypot(forward, down), math.atan2(forward, down)


@jitable
def _fold_leg(model: BodyModel, limb: int, distance: float, pointing: float, angles: Array) -> None:
    """Fill in the knee and the ankle. ``pointing`` is the foot's part along the hip's line."""
    first = model.first_hinges[limb]
    _, ahead, up = row(model.tips, limb)
    thigh = model.upper_lengths[limb]
    shank = model.lower_lengths[limb]
    foot = math.hypot(ahead, up)
    dip = math.atan2(-up, ahead)
    longest = (thigh + shank) * math.cos(SOFTEST_KNEE / 2)
    # The heel lifts where the leg is too short for it to stay down.
    at_toe = min(math.acos(clip(pointing, -1.0, 1.0)) - dip, _corner(distance, foot, longest))
    back = foot * math.sin(at_toe)
    down = distance - foot * math.cos(at_toe)
    to_ankle = math.hypot(back, down)
    ankle = at_toe + math.atan2(back, down) + _corner(to_ankle, shank, thigh) + dip - math.pi / 2
    ankle_hinge = model.tip_links[limb] - 1
    angles[ankle_hinge - first] = allowed = _within(model, ankle_hinge, ankle)
    bend = -_corner(thigh, shank, to_ankle)
    if allowed != ankle:
        span, offset = _knee_to_toe(model, limb, allowed)
        bend = offset - _corner(thigh, span, distance)
    knee = model.bend_hinges[limb]
    angles[knee - first] = _within(model, knee, math.pi + bend)


@jitable
def _swing(model: BodyModel, first: int, goal: Vector, folded: Vector, most_tilt: float) -> Vector:
    """How far a limb's first two hinges would have to pass their ranges, and their angles."""
    across, along, down = folded
    size = max(math.hypot(across, down), 1e-9)
    tilt = math.asin(clip(goal[0] / size, -1.0, 1.0))
    spread = math.atan2(across, down) - tilt
    raised = math.atan2(goal[2], goal[1]) - math.atan2(-size * math.cos(tilt), along)
    middle = (model.stops[first, 0] + model.stops[first, 1]) / 2
    raised -= 2 * math.pi * math.floor((raised - middle) / (2 * math.pi) + 0.5)
    up = _within(model, first, raised)
    out = _within(model, first + SPREAD, spread)
    beyond = max(0.0, abs(goal[0]) / size - most_tilt) * math.pi
    return abs(up - raised) + abs(out - spread) + beyond, up, out
