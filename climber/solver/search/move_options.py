"""The ways of making one hand move from one state, and which of them to try next."""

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

# m right, up and out: a further lean for a step that has failed, and its standard deviation.
LEAN_MEAN = (0.0, 0.12, 0.12)
LEAN_SPREAD = (0.1, 0.1, 0.08)
MOST_WAIT = 150  # ticks, for a gust to pass


@dataclass
class FootOption:
    """One placing of the feet for a hand move, and how the tries with it have ended."""

    choice: Choice
    base_effort: float
    tries: int = 0
    best: MoveStyle | None = None  # the style that came nearest
    miss: float = math.inf  # m, of that try

    @property
    def effort(self) -> float:
        """The estimate, raised by its tries and by its nearest miss."""
        missed = MISS_EFFORT * min(self.miss, MOST_MISS) if self.tries else 0.0
        return self.base_effort + TRY_EFFORT * self.tries + missed


class CompletedMove(NamedTuple):
    """A hand move that succeeded, with what it takes to repeat it."""

    hand: int
    goal: int
    feet: Feet
    style: MoveStyle
    before: RolloutState  # with the feet placed
    after: RolloutState


class Footwork:
    """Steps the feet from one state, and keeps each state that this has led to."""

    def __init__(self, start: RolloutState, failed_steps: Counter[Step]) -> None:
        self.start = start
        self._failed_steps = failed_steps  # shared by all the states with these handholds
        self._known: dict[tuple[Step, ...], RolloutState] = {}

    def steps(self, feet: Feet) -> list[Step]:
        """The steps that take the feet to these sites, in order."""
        on = self.start.on
        steps = [
            (foot, site)
            for foot, site in zip(FEET, feet, strict=True)
            if site not in (OFF, on[foot])
        ]
        return sorted(steps, key=lambda step: on[step[0]] != OFF)  # a free foot goes on first

    def failed_steps(self, feet: Feet) -> int:
        """How often those steps have failed from these handholds."""
        return sum(self._failed_steps[step] for step in self.steps(feet))

    def place(self, rollout: Rollout, feet: Feet, random: np.random.Generator) -> RolloutState:
        """The state with the feet on these sites. After a failure it varies lean and order."""
        state = self.start
        steps = self.steps(feet)
        failures = self.failed_steps(feet)
        lean = random.normal(LEAN_MEAN, LEAN_SPREAD) * (failures > 1) if failures else None
        if failures > 1 and random.random() < 0.5:
            steps.reverse()
        for count, (foot, site) in enumerate(steps, start=1):
            key = tuple(steps[:count])
            if key not in self._known:
                rollout.resume(state)
                try:
                    step_foot(rollout, foot, site, lean, alone=failures % 3 == 2)
                    self._known[key] = rollout.save()
                except MoveFailedError:
                    self._failed_steps[foot, site] += 1
                    raise
            state = self._known[key]
        return state


class MoveOptions:
    """The placings of the feet for one hand's move to one site, from one state."""

    def __init__(self, rollout: Rollout, footwork: Footwork, hand: int, goal: int) -> None:
        self._footwork = footwork
        self.hand = hand
        self.goal = goal
        on = footwork.start.on
        model = rollout.model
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
        """Try the move with the most promising feet. Raises ``MoveFailedError`` if it fails."""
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
                option.best = style
                option.miss = failure.miss
            if self.failure is None or failure.miss <= self.failure.miss:
                self.failure = failure
            raise
        option.best = style
        option.miss = 0.0
        return CompletedMove(self.hand, self.goal, option.choice.feet, style, before, after)
