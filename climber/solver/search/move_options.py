"""The ways of making one hand move from one moment, and which of them to try next."""

import math
from collections import Counter
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from climber.base.terms import FEET
from climber.solver.model.planner import Choice, Feet
from climber.solver.model.sites import OFF
from climber.solver.search.rollout import MoveFailedError, Rollout, RolloutState
from climber.solver.search.styles import MoveStyle, next_style
from climber.solver.search.technique import move_hand, step_foot

Step = tuple[int, int]  # a foot, and its new site

# What each of these adds to the effort of a choice of feet.
STEP_EFFORTS = (0.04, 0.25)  # a foot that has to move, under two hands and under one
ONE_FOOT_EFFORT = 0.04
TRAVEL_EFFORT = 0.2  # a metre that the hand goes, past a short way
SHORT = 0.9  # m
TRY_EFFORT = 0.05  # each try
MISS_EFFORT = 0.7  # a metre by which its best try missed
MOST_MISS = 0.4  # m
FAILED_STEP_EFFORT = 0.15  # a try in which one of the feet did not get there

LEANS = (0.0, 0.12, 0.12), (0.1, 0.1, 0.08)  # m, the mean and the spread of a further lean
MOST_WAIT = 150  # ticks


@dataclass
class FootOption:
    choice: Choice
    base_effort: float
    tries: int = 0
    best: MoveStyle | None = None
    miss: float = math.inf

    @property
    def effort(self) -> float:
        """As it seems by now."""
        missed = MISS_EFFORT * min(self.miss, MOST_MISS) if self.tries else 0.0
        return self.base_effort + TRY_EFFORT * self.tries + missed


class CompletedMove(NamedTuple):
    """A move that went."""

    hand: int
    goal: int
    feet: Feet
    style: MoveStyle
    before: RolloutState  # with the feet placed
    after: RolloutState


class Footwork:
    """The places that the feet have been taken to from one moment."""

    def __init__(self, start: RolloutState, failed_steps: Counter[Step]) -> None:
        self.start = start
        self._failed_steps = failed_steps  # shared by all the moments with these handholds
        self._known: dict[tuple[Step, ...], RolloutState] = {}

    def steps(self, feet: Feet) -> list[Step]:
        on = self.start.on
        steps = [
            (foot, site)
            for foot, site in zip(FEET, feet, strict=True)
            if site not in (OFF, on[foot])
        ]
        return sorted(steps, key=lambda step: on[step[0]] != OFF)  # a free foot goes on first

    def failed_steps(self, feet: Feet) -> int:
        return sum(self._failed_steps[step] for step in self.steps(feet))

    def place(self, rollout: Rollout, feet: Feet, random: np.random.Generator) -> RolloutState:
        """After each stumble it tries another manner or order."""
        state, steps, way = self.start, self.steps(feet), self.failed_steps(feet)
        lean = random.normal(*LEANS) if way else None
        if way > 1 and random.random() < 0.5:
            steps.reverse()
        for count, (foot, site) in enumerate(steps, start=1):
            key = tuple(steps[:count])
            if key not in self._known:
                rollout.resume(state)
                try:
                    step_foot(rollout, foot, site, lean, alone=way % 3 == 2)
                    self._known[key] = rollout.save()
                except MoveFailedError:
                    self._failed_steps[foot, site] += 1
                    raise
            state = self._known[key]
        return state


class MoveOptions:
    def __init__(self, rollout: Rollout, footwork: Footwork, hand: int, goal: int) -> None:
        self._footwork, self.hand, self.goal = footwork, hand, goal
        on, model = footwork.start.on, rollout.model
        self.after = (on[0], goal) if hand else (goal, on[1])  # the hands' sites
        self.tries = 0
        model.follow(footwork.start.frame)
        move = hand, on[1 - hand], goal, on[hand]
        choices = {choice.feet: choice for choice in model.choices(*move)}
        near = {(on[2], on[3]), (on[2], OFF), (OFF, on[3])}
        for left, right in list(choices)[:3]:
            near |= {(left, on[3]), (on[2], right)}
        choices |= {feet: model.choice(*move, feet) for feet in sorted(near - set(choices))}
        self._options = []
        points = model.sites.points
        travel = math.dist(points[goal], footwork.start.frame.tips[hand])
        for choice in choices.values():
            steps = len(footwork.steps(choice.feet))
            base_effort = (
                choice.effort
                + STEP_EFFORTS[on[hand] == OFF] * steps
                + ONE_FOOT_EFFORT * (OFF in choice.feet)
            )
            if base_effort < math.inf:
                self._options.append(
                    FootOption(choice, base_effort + TRAVEL_EFFORT * max(0.0, travel - SHORT))
                )
        self.failure: MoveFailedError | None = None  # the nearest miss

    @property
    def effort(self) -> float:
        return min(map(self._effort, self._options), default=math.inf)

    def _effort(self, option: FootOption) -> float:
        return option.effort + FAILED_STEP_EFFORT * self._footwork.failed_steps(option.choice.feet)

    def attempt(self, rollout: Rollout, random: np.random.Generator) -> CompletedMove:
        option = min(self._options, key=self._effort)
        self.tries += 1
        try:
            before = self._footwork.place(rollout, option.choice.feet, random)
        except MoveFailedError as failure:
            self.failure = self.failure or failure
            raise
        style = next_style(option.tries, option.choice.shortfall, option.best, random)
        if style.jump == "both" and not rollout.model.may_match(self.goal):
            style = style._replace(jump="one")
        if rollout.model.wall.wind:
            style = style._replace(wait=int(random.integers(MOST_WAIT)) * (option.tries > 0))
        option.tries += 1
        rollout.resume(before)
        try:
            move_hand(rollout, self.hand, self.goal, option.choice.feet, style)
            after = rollout.save()
        except MoveFailedError as failure:
            if failure.miss <= option.miss:
                option.best, option.miss = style, failure.miss
            if self.failure is None or failure.miss <= self.failure.miss:
                self.failure = failure
            raise
        option.best, option.miss = style, 0.0
        return CompletedMove(self.hand, self.goal, option.choice.feet, style, before, after)
