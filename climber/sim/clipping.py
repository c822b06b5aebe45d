"""Clipping by hand: a hand lets go, places any piece, pulls up the rope, clips it and goes back.

It only aims the hand. The other limbs hold the body meanwhile, and tire as they would anyway.
"""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from climber.base.terms import HANDS, LIMBS, Array, Event, Vector
from climber.base.vectors import UP, vector
from climber.body.rope import on_trunk
from climber.control.limbs.aims import Aim
from climber.movement.context import Context
from climber.sim.frame import Protection
from climber.wall.contact_site import ContactSite

CLIPPING_REACH = 1.15  # arm's lengths from a shoulder, with a lean
GEAR_LOOP = (0.2, 0.06, 0.12)  # m in the URDF's trunk, on the right side
ARRIVED = 0.13  # m from a hand to what it handles
FETCHING_TICKS = 40  # after which a hand that the wall keeps from the harness has what it went for
REACHING_TICKS = 100  # after which one that has not got to the protection gives up
LEAST_SLOT = 0.035  # m of depth that a piece needs
MOST_FLARE = 0.15  # the sine of the angle by which that slot may open outward
SLING = (0.18, 0.05)  # m down from a piece to where the rope runs, and out from the hold


class Stage(NamedTuple):
    """One errand of the hand."""

    place: str  # harness, slot or carabiner
    ticks: int  # that it spends there


CLIPPING = (Stage("harness", 10), Stage("carabiner", 24))
PLACING = (Stage("harness", 20), Stage("slot", 70), *CLIPPING)


def takes_gear(site: ContactSite | None) -> bool:
    """Whether a hand's place on rock is a crack or a break in which a piece would hold."""
    if site is None or site.kind != "rock":
        return False
    out = site.axes[2]
    return any(depth >= LEAST_SLOT and normal @ out < MOST_FLARE for normal, depth in site.bearings)


def carabiner_under(site: ContactSite) -> Vector:
    """Where the rope runs through a piece that is placed at a site."""
    return vector(site.point - SLING[0] * UP + SLING[1] * site.axes[2])


def free_hands(context: Context) -> list[int]:
    """The hands that could clip without a fall: the one on the poorer hold first."""
    held = context.anchors.held
    hands = [hand for hand in HANDS if hand not in context.limbs.missing]
    if context.carried:
        return hands if context.floor else []
    if context.limbs.state.dyno or context.limp:
        return []
    if len(hands) == 1:  # that climber must first find a balance on the feet
        return hands if held[2:].any() and not held[hands[0]] else []
    strengths = context.anchors.holding * context.anchors.strengths * held
    return sorted((hand for hand in hands if held[1 - hand]), key=strengths.item)


def reaches(context: Context, hand: int, point: Array | Vector) -> bool:
    arm = context.model.reach.item(hand)
    return math.dist(point, vector(context.body.keyjoints[hand])) <= CLIPPING_REACH * arm


@dataclass
class HandClip:
    """A clip under way. Plain data, for a snapshot to copy."""

    hand: int
    protection: Protection
    slot: Vector | None  # where a piece goes in; None for a bolt
    back_to: ContactSite | None  # the hold that the hand left
    stage: int = 0
    ticks: int = 0  # in this stage
    ticks_there: int = 0

    @classmethod
    def begin(
        cls, context: Context, hand: int, protection: Protection, slot: Vector | None
    ) -> "HandClip":
        clip = cls(hand, protection, slot, context.anchors.sites[hand])
        context.limbs.release(hand)
        context.limbs.state.aims[hand] = Aim(clip._place(context), clipping=True)
        return clip

    @property
    def _stages(self) -> tuple[Stage, ...]:
        return CLIPPING if self.slot is None else PLACING

    @property
    def is_done(self) -> bool:
        return self.stage == len(self._stages)

    @property
    def has_rope(self) -> bool:
        """Whether the hand is bringing the rope to the carabiner."""
        return self.stage == len(self._stages) - 1

    @property
    def progress(self) -> float:
        """From 0 to 1."""
        return (self.stage + self.ticks_there / self._stages[self.stage].ticks) / len(self._stages)

    def advance(self, context: Context) -> bool:
        """One tick. Returns whether it goes on. A new order to the hand calls it off."""
        aim = context.limbs.state.aims[self.hand]
        if aim is None or not aim.clipping:
            return False
        stage = self._stages[self.stage]
        aim.point = self._place(context)
        self.ticks += 1
        is_there = math.dist(aim.point, context.body.tips[self.hand]) < ARRIVED * context.scale
        self.ticks_there += is_there or (stage.place == "harness" and self.ticks > FETCHING_TICKS)
        if self.ticks_there == stage.ticks:
            self.stage += 1
            self.ticks = self.ticks_there = 0
        elif self.ticks - self.ticks_there > REACHING_TICKS:
            name = LIMBS[self.hand]
            detail = f"The {name.replace('_', ' ')} could not reach to clip. Get nearer."
            context.events.append(Event("refused", name, self.protection.id, detail))
            self._go_back(context)
            return False
        if self.is_done:
            self._go_back(context)
        return not self.is_done

    def _place(self, context: Context) -> Array:
        place = self._stages[self.stage].place
        if place == "harness":
            x, y, z = GEAR_LOOP
            return on_trunk(context.model, context.body, (x if self.hand else -x, y, z))
        return np.array(self.slot if place == "slot" else self.protection.point)

    def _go_back(self, context: Context) -> None:
        context.limbs.release(self.hand)
        if self.back_to:
            context.limbs.reach(self.hand, self.back_to, "")
