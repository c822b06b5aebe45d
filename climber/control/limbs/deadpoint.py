"""A deadpoint: a dyno for one hand, in which the other stays on.

The limbs that are on throw the body at the pose that reaches the hold. One hand then crosses while
the body is still rising, so the other never has to hold that pose alone. On a steep wall the body
first sinks away from the hold, and the throw aims past the pose and into the wall, as gravity pulls
it short and out. Where the legs are too short for the hold, the feet come off as they straighten.
"""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from climber.base.algebra import ramp
from climber.base.terms import FEET, TICK, Array
from climber.base.vectors import unit
from climber.body.ragdoll import Ragdoll
from climber.control.limbs.dyno import FLY, LAUNCH, LOAD, MOST_LAUNCH_TICKS, Dyno
from climber.control.targets.shifting import shift_targets
from climber.control.targets.target_pose import TargetPose, TargetState
from climber.control.targets.update import update_target_pose
from climber.control.whole_body.ik import AIMED, HANGING
from climber.control.whole_body.moving_frame import MovingFrame
from climber.control.whole_body.trunk_motion import keyjoint_motion
from climber.wall.contact_site import ContactSite
from climber.wall.placed import Placed

PLANNING_STEPS = 60
STEEP = (0.1, 0.5)  # the sines of the overhang over which each of these pairs goes from end to end
# The steep ends were tuned on long moves of board problems that a plain reach had missed.
IN_REACH = (0.01, 0.4)  # m by which the leaning body may fall short, for the throw to make up
DRAW_IN = (0.25, 0.0)  # m toward the wall before the throw, so that the legs push up and not out
SINK = (0.0, 0.48)  # m away from the hold
SLOWING = (7.0, 11.0)  # m/s² at which the thrown body is to come to rest
MOST_ACCELERATION = (14.0, 26.0)  # m/s². With more, the legs would push the hips out from the wall.
TURN_SHARE = (1.0, 0.8)  # of the trunk's turn, that is made during the throw
PAST = (0.0, 0.15)  # m beyond the pose and its shortfall, toward the hold, that the throw aims
INWARD = (0.0, 0.17)  # m, and into the wall
UPWARD = (0.0, 0.03)  # m, and up it
LEADING_SHOULDER = (0.0, 0.09)  # m further still, for the shoulder of the hand that goes
FEET_STAY = 0.09  # m of shortfall, past which they come off
TRAILING = 0.04  # m of shortfall that the further foot must cost, for it alone to come off
MOST_LOAD_TICKS = 38
DRIVING_TICKS = 24  # for which the other limbs go on throwing, once the hand has left
# The hand leaves this long before its shoulder would come within a share of the arm's reach.
LEAD = 0.16  # s
CLOSE = 0.87
# It leaves sooner if the shoulder has come at the hold this fast, and has slowed to this share.
THROWN = 0.7  # m/s
FADED = 0.72


@dataclass(kw_only=True)
class Deadpoint(Dyno):
    end: TargetState  # with the hand on the hold, or as near as it gets
    aims: Array  # where the keyjoints are thrown
    steepness: float  # 0 to 1
    leaving: list[int]  # the feet that come off as their legs straighten
    _fastest: float = 0.0  # m/s of the shoulder toward the hold

    def ask_for_timing(self) -> None:
        """Leave the launch to the player. The hand closes by itself."""
        self.is_charging = True

    def load(self, ragdoll: Ragdoll, target: TargetPose, placed: Placed) -> None:
        way = target.face[:2] @ self._ways(ragdoll).mean(axis=0)
        sink = _between(SINK, self.steepness) * way / max(math.hypot(*way), 1e-9)
        draw_in = _between(DRAW_IN, self.steepness)
        shift_targets(target, -ragdoll.model.scale * np.array([*sink, draw_in]))

    @property
    def steers(self) -> bool:
        return self.phase == LAUNCH

    def wanted(self, ragdoll: Ragdoll, target: TargetPose, placed: Placed) -> Array | None:
        if self.phase == LOAD or (self.phase == FLY and self.ticks >= DRIVING_TICKS):
            return None
        body = ragdoll.body
        now = np.array([keyjoint_motion(ragdoll.model, body, k, body.velocity) for k in range(4)])
        changes = 2 * self._ways(ragdoll) / self._seconds_left(ragdoll) - now
        # One share for all four, or the hips would be sent back to wait for the shoulders.
        size = math.sqrt((changes**2).sum(axis=1).mean())
        most = _between(MOST_ACCELERATION, self.steepness) * TICK
        return np.asarray(now + changes * most / max(size, most))

    def advance(self, ragdoll: Ragdoll, target: TargetPose, placed: Placed) -> list[int]:
        self.ticks += 1
        if self.phase == LOAD:
            target.posture.ticks = 0  # a turn waits until the throw is over
            self._go_on_loading(ragdoll, target, MOST_LOAD_TICKS)
            return []
        if self.phase == LAUNCH and self._hand_must_leave(ragdoll, placed):
            self.phase = FLY
            self.ticks = 0
            asked = target.twist, target.twist_is_set
            target.restore(self.end)
            target.twist, target.twist_is_set = asked
            target.posture.is_stale = True
        held = ragdoll.anchors.held
        return [foot for foot in self.leaving if held[foot] and self._locking(ragdoll, foot)]

    def _hand_must_leave(self, ragdoll: Ragdoll, placed: Placed) -> bool:
        """Whether the hold is about to be in reach, or the throw has no more to give."""
        (hand,) = self.catches
        body = ragdoll.body
        way = self._hold(placed) - body.keyjoints[hand]
        speed = float(unit(way) @ keyjoint_motion(ragdoll.model, body, hand, body.velocity))
        self._fastest = max(self._fastest, speed)
        gap = math.hypot(*way) - CLOSE * ragdoll.model.reach[hand]
        is_near = self.ticks > 3 and (gap < speed * LEAD or self._seconds_left(ragdoll) < LEAD)
        has_faded = self.steepness > 0 and self._fastest > THROWN and speed < FADED * self._fastest
        is_past = (body.keyjoints[hand] - body.tips[hand]) @ self._ways(ragdoll)[hand] > 0
        is_held_back = is_past and self._locking(ragdoll, hand)
        return bool(is_near or has_faded or is_held_back or self.ticks > MOST_LAUNCH_TICKS)

    def _ways(self, ragdoll: Ragdoll) -> Array:
        ways = self.aims - ragdoll.body.keyjoints
        mean = ways.mean(axis=0)
        return np.asarray(mean + _between(TURN_SHARE, self.steepness) * (ways - mean))

    def _seconds_left(self, ragdoll: Ragdoll) -> float:
        furthest = np.linalg.norm(self._ways(ragdoll), axis=1).max()
        return max(math.sqrt(2 * furthest / _between(SLOWING, self.steepness)), LEAD / 2)


def _between(ends: tuple[float, float], steepness: float) -> float:
    return ends[0] + steepness * (ends[1] - ends[0])


def plan_deadpoint(
    ragdoll: Ragdoll, target: TargetPose, placed: Placed, catches: dict[int, ContactSite]
) -> Deadpoint | None:
    """A deadpoint for one hand's catch, if a foot is on and the other hand can stay on for it."""
    held = ragdoll.anchors.held
    (hand, site), *others = catches.items()
    if others or not held[1 - hand] or not held[2:].any() or placed.wall.moves:
        return None
    steepness = ramp(-target.face[2, 2], STEEP)
    feet = sorted(
        (foot for foot in FEET if held[foot]),
        key=lambda foot: -math.dist(site.point, ragdoll.anchors.points[foot]),
    )
    lean = _lean_to(ragdoll, target, hand, site.point)
    leaving = []
    if lean.shortfall > TRAILING and len(feet) == 2:
        without = _lean_to(ragdoll, target, hand, site.point, free=feet[0])
        if without.shortfall < lean.shortfall - TRAILING:
            lean = without
            leaving = feet[:1]
    if lean.shortfall > _between(IN_REACH, steepness):
        return None
    toward = unit(site.point - lean.keyjoints[hand])
    aside = np.array([0.0, _between(UPWARD, steepness), -_between(INWARD, steepness)]) @ target.face
    aims = lean.keyjoints + (lean.shortfall + _between(PAST, steepness)) * toward + aside
    aims[hand] += _between(LEADING_SHOULDER, steepness) * toward
    leaving = feet if lean.shortfall > FEET_STAY else leaving
    return Deadpoint(catches, end=lean.state, aims=aims, steepness=steepness, leaving=leaving)


class _Lean(NamedTuple):
    state: TargetState
    keyjoints: Array
    shortfall: float  # m


def _lean_to(
    ragdoll: Ragdoll, target: TargetPose, hand: int, point: Array, free: int | None = None
) -> _Lean:
    """The pose in which a hand gets nearest to a point, perhaps with a foot let go."""
    start = target.save()
    target.set_limb(hand, AIMED, point, ragdoll.body.pose)
    if free is not None:
        target.set_limb(free, HANGING, target.goals[free], ragdoll.body.pose)
    still = MovingFrame()
    for _ in range(PLANNING_STEPS):
        update_target_pose(target, target.body, still)
    lean = _Lean(target.save(), target.targets.copy(), float(target.shortfalls()[hand]))
    target.restore(start)
    return lean
