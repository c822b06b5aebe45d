"""A deadpoint: a dyno with the feet on, to a hold that the body can lean to.

The limbs that are on throw the body at the pose that reaches the hold. One hand then crosses while
the body is still rising, so the other never has to hold that pose alone. On a steep wall the body
first sinks away from the hold, for a longer throw.
"""

import math
from dataclasses import dataclass

import numpy as np

from climber.base.algebra import ramp
from climber.base.terms import TICK, Array
from climber.base.vectors import unit
from climber.body.dynamics import totals
from climber.body.ragdoll import Ragdoll
from climber.control.limbs.dyno import FLY, LAUNCH, LOAD, LOADED, MOST_LAUNCH_TICKS, Dyno
from climber.control.targets.shifting import shift_targets
from climber.control.targets.target_pose import TargetPose, TargetState
from climber.control.targets.update import update_target_pose
from climber.control.whole_body.ik import AIMED
from climber.control.whole_body.moving_frame import MovingFrame
from climber.control.whole_body.trunk_motion import keyjoint_motion
from climber.wall.contact_site import ContactSite
from climber.wall.placed import Placed

PLANNING_STEPS = 60
STEEP = (0.1, 0.5)  # the sines of the overhang over which each of these pairs goes from end to end
IN_REACH = (0.01, 0.12)  # m by which the leaning body may fall short, for the throw to make up
DRAW_IN = (0.25, 0.0)  # m toward the wall before the throw, so that the legs push up and not out
SINK = (0.0, 0.37)  # m away from the hold
SLOWING = (7.0, 10.0)  # m/s² at which the thrown body is to come to rest
MOST_LIFT = (14.0, 26.0)  # m/s². With more, the legs would push the hips out from the wall.
TURN_SHARE = (1.0, 0.7)  # of the trunk's turn, that is made during the throw
MOST_LOAD_TICKS = 30
LEAD = 0.13  # s before the top, at which the hand leaves
# It leaves sooner if the shoulder has come at the hold this fast, and has slowed to this share.
THROWN = 0.7  # m/s
FADED = 0.85


@dataclass(kw_only=True)
class Deadpoint(Dyno):
    end: TargetState  # with the hand on the hold
    end_keyjoints: Array
    steepness: float  # 0 to 1
    _fastest: float = 0.0  # m/s of the shoulder toward the hold

    def load(self, ragdoll: Ragdoll, target: TargetPose, placed: Placed) -> None:
        way = target.face[:2] @ self._ways(ragdoll).mean(axis=0)
        sink = _between(SINK, self.steepness) * way / max(math.hypot(*way), 1e-9)
        draw_in = _between(DRAW_IN, self.steepness)
        shift_targets(target, -ragdoll.model.scale * np.array([*sink, draw_in]))

    @property
    def steers(self) -> bool:
        return self.phase == LAUNCH

    def wanted(self, ragdoll: Ragdoll, target: TargetPose, placed: Placed) -> Array | None:
        if not self.steers:
            return None
        velocities = 2 * self._ways(ragdoll) / self._seconds_left(ragdoll)
        lift = _between(MOST_LIFT, self.steepness)
        most = totals(ragdoll.model, ragdoll.body).com_velocity[2] + lift * TICK
        velocities[:, 2] -= max(0.0, velocities[:, 2].mean() - most)
        return velocities

    def advance(self, ragdoll: Ragdoll, target: TargetPose, placed: Placed) -> list[int]:
        self.ticks += 1
        if self.phase == LOAD:
            target.posture.ticks = 0  # a turn waits until the throw is over
            sunk = np.abs(target.targets - ragdoll.body.keyjoints).max() < LOADED
            if sunk or self.ticks > MOST_LOAD_TICKS:
                self.phase = LAUNCH
                self.ticks = 0
        elif self.phase == LAUNCH:
            (hand,) = self.catches
            near = self._seconds_left(ragdoll) < LEAD and self.ticks > 3
            body = ragdoll.body
            is_past = (body.keyjoints[hand] - body.tips[hand]) @ self._ways(ragdoll)[hand] > 0
            is_spent = self._has_faded(ragdoll, placed, hand) or self.ticks > MOST_LAUNCH_TICKS
            if near or is_spent or (is_past and self._locking(ragdoll, hand)):
                self.phase = FLY
                self.ticks = 0
                asked = target.twist, target.twist_is_set
                target.restore(self.end)
                target.twist, target.twist_is_set = asked
                target.posture.is_stale = True
        return []

    def _has_faded(self, ragdoll: Ragdoll, placed: Placed, hand: int) -> bool:
        body = ragdoll.body
        toward = unit(self._hold(placed) - body.keyjoints[hand])
        speed = float(toward @ keyjoint_motion(ragdoll.model, body, hand, body.velocity))
        self._fastest = max(self._fastest, speed)
        return self.steepness > 0 and self._fastest > THROWN and speed < FADED * self._fastest

    def _ways(self, ragdoll: Ragdoll) -> Array:
        ways = self.end_keyjoints - ragdoll.body.keyjoints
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
    """A deadpoint for one hand's catch, if the other hand and a foot can stay on for it."""
    held = ragdoll.anchors.held
    (hand, site), *others = catches.items()
    if others or not held[1 - hand] or not held[2:].any() or placed.wall.moves:
        return None
    steepness = ramp(-target.face[2, 2], STEEP)
    start = target.save()
    target.set_limb(hand, AIMED, site.point, ragdoll.body.pose)
    still = MovingFrame()
    for _ in range(PLANNING_STEPS):
        update_target_pose(target, target.body, still)
    found = Deadpoint(
        catches, end=target.save(), end_keyjoints=target.targets.copy(), steepness=steepness
    )
    reaches = target.shortfalls()[hand] < _between(IN_REACH, steepness)
    target.restore(start)
    return found if reaches else None
