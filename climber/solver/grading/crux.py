"""Finds the hardest move of a way, and says what limits a climber there."""

import math
from typing import NamedTuple

import numpy as np

from climber.base.terms import LIMBS
from climber.sim.setting_groups.body import BodySettings
from climber.solver.grading.scale import carried, fading, hazards_at
from climber.solver.model.demands import CATCHING, HOLDING, LIMITS, Moves, demands
from climber.solver.model.move_graph import Way
from climber.solver.model.sites import OFF, Site
from climber.wall.hold_names import HoldNames
from climber.wall.model import Wall

SUSTAINED = 0.1  # the crux's share of all the hazard that is carried, under which endurance limits
LONG_SPAN = 1.0  # m between the hands
STEEP = 0.5  # the sine of the overhang
TURNED = math.radians(45)  # from a hold's best pull to the arm
CROSSED = 0.1  # limbs' lengths


class Crux(NamedTuple):
    limit: str | None  # fingers, pull, body tension or endurance
    words: str


def find_crux(wall: Wall, way: Way, level: float, body: BodySettings) -> Crux:
    """The move with the most hazard for a climber of the way's own level."""
    if not len(way.edges):
        return Crux(None, "The start is the finish.")
    hazards = hazards_at(level, demands(way.moves, way.travel), body)
    number = int(hazards.sum(axis=1).argmax())
    hand, *pair = way.edges[number].tolist()
    held, caught = (way.sites[site] for site in pair)
    move = Moves(*(column[number] for column in way.moves))
    names = HoldNames(wall)
    who = LIMBS[hand].replace("_", " ")
    what = f"{who} to {names.of_site(caught.contact)}, off {names.of_site(held.contact)}"
    if held is caught:
        what = f"{who} to match on {names.of_site(caught.contact)}"

    column = int(hazards[number].argmax())
    limit = LIMITS[column]
    why = f"{limit.capitalize()} {'limit' if limit == 'fingers' else 'limits'} it"
    causes = _causes(move, held, caught, way.feet[number].tolist().count(OFF))
    if column in (HOLDING, CATCHING):
        worst = held if column == HOLDING else caught
        depth = max((bearing.depth for bearing in worst.contact.bearings), default=0.0)
        which = "it leaves" if column == HOLDING and held is not caught else "it takes"
        causes.insert(0, f"the hold that {which} gives {depth * 1000:.0f} mm")
        if abs(move.held_turn if column == HOLDING else move.caught_turn) > TURNED:
            causes.insert(1, "that hold faces away from the pull")
    totals = carried(hazards.sum(axis=1), fading(level, body))
    if hazards[number].sum() < SUSTAINED * totals.max():
        limit = "endurance"
        why = "Endurance limits the climb, as no move stands out"
    because = f": {', '.join(causes)}" if causes else ""
    return Crux(limit, f"Hand move {number + 1} of {len(hazards)}, {what}. {why}{because}.")


def _causes(move: Moves, held: Site, caught: Site, free_feet: int) -> list[str]:
    span = math.dist(held.contact.point, caught.contact.point)
    causes = {
        f"the move spans {span:.2f} m": span > LONG_SPAN,
        "it crosses over": move.crossing > CROSSED,
        f"the wall leans {np.degrees(np.arcsin(move.sine.clip(-1, 1))):.0f}°": move.sine > STEEP,
        "no foot has a hold": move.footless,
        "only one foot is on": free_feet == 1 and not move.footless,
    }
    return [cause for cause, applies in causes.items() if applies]
