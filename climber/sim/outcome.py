"""Judges a climb: topped, fell or still going."""

import math
from dataclasses import dataclass

import numpy as np

from climber.base.terms import FEET, HANDS, TICK, TICKS_PER_SECOND, Array, Flags
from climber.body.anchors import Anchors
from climber.body.model import BodyModel
from climber.movement.state_machine import StateMachine
from climber.wall.model import Wall
from climber.wall.parts.routes import Route

LYING_TICKS = 30  # at rest with no hold, as on a ledge, that count as a fall
LYING_SPEED = 0.1  # m/s
DECKING = 6.0  # m/s into a ledge, which ends a climb on a mountain. That is a drop of 1.8 m.
SLOWING = 15.0  # m/s² at which a fall's speed is forgotten
SAME_FALL = 2.0  # s within which a slip, or a budget that ran out, has a part in the next slip
GROUND = 0.01  # m: feet lower than this are on the ground


def _finishes(route: Route, anchors: Anchors, hand: int) -> bool:
    if (site := anchors.sites[hand]) is None:
        return False
    if route.finish_height is not None and anchors.points[hand, 2] >= route.finish_height:
        return True
    return site.marked and site.id in route.finish


@dataclass
class Progress:
    outcome: str = "unfinished"
    ticks_on_finish: int = 0
    ticks_lying: int = 0
    start_height: float = 0.0  # m, of the centre of mass
    fall_speed: float = 0.0  # m/s: the most of the last moments

    def finish_share(self, route: Route) -> float:
        if self.outcome == "topped":
            return 1.0
        if not self.ticks_on_finish:
            return 0.0
        return self.ticks_on_finish / max(1, round(route.finish_seconds * TICKS_PER_SECOND))

    def judge(self, wall: Wall, machine: StateMachine, seen: bool) -> bool:
        """Take in one tick. Say whether it decided the outcome, which then never changes."""
        if self.outcome != "unfinished":
            return False
        route = wall.route
        anchors = machine.context.anchors
        feet = machine.standing_point
        missing = machine.context.limbs.missing
        on_finish = not seen and all(h in missing or _finishes(route, anchors, h) for h in HANDS)
        self.ticks_on_finish = self.ticks_on_finish + 1 if on_finish else 0
        arrived = feet is not None and not seen and _arrived(wall, feet)
        if arrived or (on_finish and self.finish_share(route) >= 1):
            self.outcome = "topped"
        elif self._has_fallen(wall, machine):
            self.outcome = "fell"
        return self.outcome != "unfinished"

    def _has_fallen(self, wall: Wall, machine: StateMachine) -> bool:
        if wall.mountain:
            return self._has_decked(machine)
        return _off_course(wall, machine) if wall.spawn else self._off_route(machine)

    def _has_decked(self, machine: StateMachine) -> bool:
        """Whether the climber has hit a ledge or the ground hard. A step down is no fall."""
        context = machine.context
        self.fall_speed = max(-context.body.velocity.item(2), self.fall_speed - SLOWING * TICK)
        is_down = machine.standing or (machine.stunned and context.touching)
        return is_down and self.fall_speed > DECKING

    def _off_route(self, machine: StateMachine) -> bool:
        """Whether the climber is back on the ground, on the feet or not, or lying on anything."""
        context = machine.context
        if context.carried:
            feet = machine.standing_point
            return feet is not None and (
                feet[2] < GROUND or context.position[2] < self.start_height
            )
        holds = context.anchors.sites
        grounded = context.grounded
        if any(holds):
            return not (holds[0] or holds[1]) and _above_knees(context.model, grounded)
        still = not context.hanging and abs(context.body.velocity[:3]).max() < LYING_SPEED
        self.ticks_lying = self.ticks_lying + 1 if still else 0
        return bool(grounded.any()) or self.ticks_lying >= LYING_TICKS


def _above_knees(model: BodyModel, links: Flags) -> bool:
    """Whether any of some links is above a knee. Shins and feet may brush the ground."""
    return any(
        model.limbs[link] not in FEET or link <= model.bend_hinges[model.limbs[link]]
        for link in np.flatnonzero(links)
    )


def _arrived(wall: Wall, feet: Array) -> bool:
    if wall.goal and math.dist(wall.goal.at, feet) <= wall.goal.radius:
        return True
    return wall.route.top_out and feet[2] > wall.grip_points[:, 2].max(initial=GROUND)


def _off_course(wall: Wall, machine: StateMachine) -> bool:
    """Whether the climber is under a course's floor. A tumble above it is no fall."""
    if wall.goal is None or wall.goal.floor is None:
        return False
    if (feet := machine.standing_point) is not None:
        return bool(feet[2] < wall.goal.floor)
    return machine.stunned and bool(machine.context.position[2] < wall.goal.floor)
