"""Asks less of a body that cannot follow its targets, and asks it again once it has caught up."""

from climber.base.algebra import (
    ZERO,
    add,
    add_scaled,
    clamp_length,
    dot,
    from_axes,
    norm,
    put_slice3,
    row,
    slice3,
    sub,
    times,
    to_axes,
)
from climber.base.compiled import entry_point, jitable
from climber.base.terms import Vector
from climber.body.dynamics import BodyState
from climber.control.targets.target_pose import Posture, TargetPose
from climber.control.whole_body.ik import ANCHORED

BEHIND = 0.04  # m from the keyjoints to their targets
STALLED = 1.0  # 1/s: a body's speed toward its targets, for each metre that it is behind
GIVING_WAY = 0.2  # the share of that distance that the posture then gives up in a tick
MOST_GIVEN = 0.6  # m. Any more would outweigh the reach, and leave the hand short for good.
TAKING_BACK = 0.1  # of what it has given up, in each tick in which the body is not behind
WEAK_BEND = 1.5  # radians of a holding elbow
ELBOW_WEIGHT = 0.018  # the usual cost of bending a holding arm
MOST_ELBOW_WEIGHT = 0.2
MOST_ASIDE_WEIGHT = 6.0


@entry_point
def give_way(target: TargetPose, real: BodyState) -> None:
    """Keep the posture nearer to a body that is well behind, and is hardly gaining."""
    posture = target.posture
    way = ZERO
    for k in range(4):
        way = add_scaled(way, sub(row(target.body.keyjoints, k), row(real.keyjoints, k)), 0.25)
    behind = norm(way)
    given = slice3(posture.given, 0)
    if behind <= BEHIND:
        _set_given(posture, times(given, 1 - TAKING_BACK))
    elif dot(slice3(real.velocity, 0), way) < STALLED * behind**2:
        aside, _, out = to_axes(target.face, way)
        given = add_scaled(given, from_axes(target.face, (aside, 0.0, out)), -GIVING_WAY)
        _set_given(posture, clamp_length(given, MOST_GIVEN))
        _change_weights(target, real, (aside / behind) ** 2)


@jitable
def _set_given(posture: Posture, given: Vector) -> None:
    change = sub(given, slice3(posture.given, 0))
    put_slice3(posture.place, 0, add(slice3(posture.place, 0), change))
    put_slice3(posture.given, 0, given)


@jitable
def _change_weights(target: TargetPose, real: BodyState, aside: float) -> None:
    """``aside`` is the share of the lag that is to the side.

    Such a body is at the edge of its balance, so it must pull instead. One that is behind on a
    well bent arm is too weak, so it must keep a straighter one.
    """
    posture = target.posture
    wanted = ELBOW_WEIGHT
    for hand in range(2):
        bend = real.pose[7 + target.model.bend_hinges[hand]]
        if target.modes[hand] == ANCHORED and bend > WEAK_BEND:
            wanted = MOST_ELBOW_WEIGHT
    posture.elbow_weight += GIVING_WAY * (wanted - posture.elbow_weight)
    posture.weights[0] += GIVING_WAY * aside * (MOST_ASIDE_WEIGHT - posture.weights[0])
