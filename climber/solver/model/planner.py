"""Asks the reach model about moves and poses, for the rest of the solver."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from climber.base.terms import FEET, HANDS, LIMBS, Array
from climber.body.forearms import strength_at
from climber.sim.frame import Frame
from climber.sim.setting_groups.body import BodySettings
from climber.solver.model.foot_choice import FootChoices, choose_feet, move_effort, take_stance
from climber.solver.model.reach_model import ReachModel
from climber.solver.model.sites import OFF, Site, Sites
from climber.wall.hold_names import HoldNames
from climber.wall.model import Wall
from climber.wall.placed import Placed
from climber.wall.rules import match_refusal

Feet = tuple[int, int]

SPAN = 1.95  # m between the hands at the most, for the URDF's body
ONE_HANDED_SPAN = 0.75  # from one hold to the next
SURE_SPAN = 0.8
SURE_STEP_SHARE = 0.3
SURE_SHARING_EFFORT = 0.3


class Choice(NamedTuple):
    """Where the feet could be for a move."""

    effort: float
    feet: Feet
    shortfall: float  # m that only a jump can make up


class Pose(NamedTuple):
    middle: Array  # of the four keyjoints
    effort: float
    loads: Array
    misfit: float


class Planner:
    """A missing hand is planned as if it matched the other on each hold, and never moved first."""

    def __init__(self, wall: Wall, sites: Sequence[Site], body: BodySettings) -> None:
        self.wall = wall
        self.missing = tuple(map(LIMBS.index, body.missing))
        self.hands = [hand for hand in HANDS if hand not in self.missing]
        self.span = SPAN if len(self.hands) > 1 else ONE_HANDED_SPAN
        self.step_share = 1.0  # of the usual reluctance to move a foot
        self.sharing_effort = 0.0  # of both feet on one site, from where the body barn-doors
        self.sites = Sites(sites)
        model = body.make_model()
        self.reach_model = ReachModel(model, self.sites)
        self.foot_choices = FootChoices(body=self.reach_model)
        unloaded = body.mass / body.loaded_mass
        self.reach_model.strengths[2:] = unloaded
        self.surveyed_fingers = body.fingers  # that the sites' grips are for
        self.fingers = body.fingers * unloaded
        self.pull = unloaded * body.muscle / body.arm_length  # longer arms take more torque
        self.limb_length = float(model.reach.mean())  # m

    def as_planned(self, on: Sequence[int]) -> tuple[int, ...]:
        """The limbs' sites, with a missing hand on the other's."""
        return tuple(
            on[1 - limb] if limb in HANDS and limb in self.missing else on[limb]
            for limb in range(4)
        )

    def after(self, hand: int, holding: int, goal: int) -> tuple[int, int]:
        """Both hands' sites, once one has gone to a goal."""
        if len(self.hands) == 1:
            return goal, goal
        return (holding, goal) if hand else (goal, holding)

    def follow(self, frame: Frame | None) -> None:
        """Take the panels' places and the forearms from a frame. None is at rest, and fresh."""
        wall = self.wall
        if wall.moves:
            now = frame and Placed(wall, frame.panel_rotations, frame.panel_shifts)
            self.sites.follow(now or Placed.at_rest(wall))
        share = self.fingers / self.surveyed_fingers
        reserves = frame.reserves.tolist() if frame else (1.0, 1.0)
        self.reach_model.strengths[:2] = [share * strength_at(left) for left in reserves]

    @cached_property
    def _names(self) -> HoldNames:
        return HoldNames(self.wall)

    def name_of(self, site: int) -> str:
        return self._names.of_site(self.sites.each[site].contact)

    def may_match(self, site: int) -> bool:
        """Whether the route's rules let both hands be on a site."""
        contact = self.sites.each[site].contact
        return len(self.hands) > 1 and not (contact.marked and match_refusal(self.wall, contact.id))

    def prefer_sure_moves(self) -> None:
        """Plan short hand moves, and step freely to a wide stance, as suits a long climb."""
        self.span = min(self.span, SURE_SPAN)
        self.step_share = SURE_STEP_SHARE
        self.sharing_effort = SURE_SHARING_EFFORT

    def weaken(self, share: float) -> None:
        """Plan as if the fingers and the joints had only a share of their strength."""
        self.fingers *= share
        self.pull *= share
        self.reach_model.root_torques *= share
        self.reach_model.bend_torques *= share

    def choices(self, hand: int, holding: int, goal: int, origin: int = OFF) -> list[Choice]:
        """Where the feet could be as a hand goes to a site and the other holds, easiest first."""
        choices = self._ask(hand, holding, goal, origin)
        choose_feet(choices)
        count = choices.count
        columns = choices.efforts[:count], choices.feet[:count], choices.shortfalls[:count]
        rows = zip(*(column.tolist() for column in columns), strict=True)
        found = (Choice(effort, (left, right), gap) for effort, (left, right), gap in rows)
        footless = [foot - FEET[0] for foot in self.missing if foot in FEET]
        return sorted(each for each in found if all(each.feet[side] == OFF for side in footless))

    def choice(self, hand: int, holding: int, goal: int, origin: int, feet: Feet) -> Choice:
        choices = self._ask(hand, holding, goal, origin)
        self.reach_model.on[2:] = feet
        return Choice(move_effort(choices), feet, self.reach_model.shortfall)

    def pose(self, on: Sequence[int], reaching: int = OFF) -> Pose:
        """The easiest pose on some sites. A reaching limb gets to its site, and bears nothing."""
        body = self.reach_model
        body.on = np.array(on)
        body.reaching = reaching
        take_stance(body)
        middle = body.trunk[0] + body.offsets.mean(axis=0) @ body.face
        return Pose(middle, body.effort, body.loads.copy(), body.misfit + body.shortfall)

    def _ask(self, hand: int, holding: int, goal: int, origin: int) -> FootChoices:
        body = self.reach_model
        body.on[hand] = goal
        body.on[1 - hand] = holding
        body.reaching = hand
        self.foot_choices.origin = origin
        return self.foot_choices
