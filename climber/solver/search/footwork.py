"""Steps the feet from one state: in what order, at what risk, and in which style."""

import math
from collections import Counter
from contextlib import suppress
from functools import cache
from typing import NamedTuple

import numpy as np

from climber.base.terms import FEET
from climber.base.vectors import interpolate
from climber.solver.model.planner import Feet, Planner
from climber.solver.model.sites import OFF
from climber.solver.search.rollout import MoveFailedError, Rollout, RolloutState
from climber.solver.search.styles import SLAB, STEEP, step_styles
from climber.solver.search.technique import over_hip, step_foot

Step = tuple[int, int]  # a foot, and its new site

# What each of these adds to the effort of a choice of feet.
STEP_EFFORTS = (0.0, 0.3), (0.07, 0.17)  # a foot that has to move, by the sine of the overhang
ONE_HANDED_EFFORT = 0.2  # more, under one hand
HIGH_STEP_EFFORT = 0.3  # a metre up the face from its hip to its new site
RISK_EFFORT = 0.25  # each e-fold by which the steps are less than sure to go
FAILED_STEP_EFFORT = 0.3  # a try in which one of the feet did not get there

# The log odds that a step fails, from a logistic fit to 2,000 of the elite profile's on boards.
USUAL_ODDS = -4.9
STANCE_ODDS = 2.7  # for an effort of 1 in the stance while the foot is off
ALONE_ODDS = 1.4  # with the other foot off
LENGTH_ODDS = 2.5  # for each metre past these:
ABOVE_OTHER_FOOT = 0.6
ASIDE_OF_HANDS = 0.4
UNDER_HIGHER_HAND = 1.1
FROM_NEARER_HAND = 0.7


class StepFailedError(MoveFailedError):
    """A try at a move ended before the hand set out."""


class _Sequence(NamedTuple):
    steps: list[Step]
    effort: float


class Footwork:
    """It keeps each state that its steps have led to."""

    def __init__(self, start: RolloutState, failed_steps: Counter[Step], model: Planner) -> None:
        self.start = start
        self._model = model
        self._failed_steps = failed_steps  # shared by all the states on these sites
        self._known: dict[tuple[Step, ...], RolloutState] = {}
        self._sequence = cache(self._find_sequence)
        self._risk = cache(self._find_risk)

    def effort(self, feet: Feet) -> float:
        """What the steps to these sites add to a move's effort."""
        return self._sequence(feet).effort

    def setback(self, feet: Feet) -> float:
        """What their failures have added."""
        return FAILED_STEP_EFFORT * sum(self._failed_steps[s] for s in self._sequence(feet).steps)

    def place(self, rollout: Rollout, feet: Feet, random: np.random.Generator) -> RolloutState:
        """The state with the feet on these sites. After a failure it varies lean and order."""
        state = self.start
        steps = self._sequence(feet).steps
        if self.setback(feet) and random.random() < 0.5:
            steps = steps[::-1]
        for count, step in enumerate(steps, start=1):
            key = tuple(steps[:count])
            if key not in self._known:
                self._known[key] = self._step(rollout, state, step, random)
            state = self._known[key]
        return state

    def _find_sequence(self, feet: Feet) -> _Sequence:
        on = self.start.on
        frame = self.start.frame
        sites = self._model.sites
        pairs = zip(FEET, feet, strict=True)
        steps = [(foot, site) for foot, site in pairs if site not in (OFF, on[foot])]
        # A foot that will bear weight goes first, then one that is free, and then the lower step.
        steps.sort(key=lambda s: (sites.only_steady[s[1]], on[s[0]] != OFF, sites.points[s[1], 2]))
        risk = self._risk_of(steps)
        if (reversed_risk := self._risk_of(steps[::-1])) < risk - 0.2:
            steps.reverse()
            risk = reversed_risk
        each = self._model.step_share * interpolate(-frame.face[2, 2], *STEP_EFFORTS)
        each += ONE_HANDED_EFFORT * (OFF in on[:2])
        height = sum(max(0.0, over_hip(self._model, frame, *step)) for step in steps)
        return _Sequence(steps, each * len(steps) + HIGH_STEP_EFFORT * height + RISK_EFFORT * risk)

    def _risk_of(self, steps: list[Step]) -> float:
        """Minus the logarithm of the chance that some steps go, in this order."""
        on = list(self.start.on)
        risk = 0.0
        for foot, site in steps:
            on[foot] = site
            risk += self._risk(tuple(on), foot)
        return risk

    def _find_risk(self, on: tuple[int, ...], foot: int) -> float:
        model = self._model
        face = self.start.frame.face
        other = on[sum(FEET) - foot]
        point = model.sites.points[on[foot]]
        scale = model.reach_model.scale
        hands = (model.sites.points[[s for s in on[:2] if s != OFF]] - point) @ face.T / scale
        above = 0.0 if other == OFF else (point - model.sites.points[other]) @ face[1] / scale
        excesses = (
            above - ABOVE_OTHER_FOOT,
            abs(hands[:, 0].mean()) - ASIDE_OF_HANDS,
            UNDER_HIGHER_HAND - hands[:, 1].max(),
            FROM_NEARER_HAND - np.linalg.norm(hands, axis=1).min(),
        )
        odds = USUAL_ODDS + STANCE_ODDS * min(model.pose(on, reaching=foot).effort, 2.0)
        odds += ALONE_ODDS * (other == OFF) + LENGTH_ODDS * sum(max(0.0, e) for e in excesses)
        return math.log1p(math.exp(odds))

    def _step(
        self, rollout: Rollout, state: RolloutState, step: Step, random: np.random.Generator
    ) -> RolloutState:
        """Make a step in the first style that goes."""
        is_high = over_hip(self._model, state.frame, *step) > 0
        overhang = -float(state.frame.face[2, 2])
        is_slab = overhang < SLAB and bool(self._model.wall.rocks)
        *firsts, last = step_styles(
            is_high, overhang > STEEP, is_slab, self._failed_steps[step], random
        )
        for style in firsts:
            rollout.resume(state)
            with suppress(MoveFailedError):
                step_foot(rollout, *step, style)
                return rollout.save()
        rollout.resume(state)
        try:
            step_foot(rollout, *step, last)
            return rollout.save()
        except MoveFailedError as failure:
            self._failed_steps[step] += 1
            raise StepFailedError(str(failure), failure.miss) from None
