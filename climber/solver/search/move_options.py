"""The ways of making one hand move from one state, and which of them to try next."""

import math
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from climber.solver.model.move_graph import Edge
from climber.solver.model.planner import Choice, Feet
from climber.solver.model.sites import OFF
from climber.solver.search.footwork import Footwork
from climber.solver.search.rollout import MoveFailedError, Rollout, RolloutState
from climber.solver.search.styles import NEAR_MISS, OUT_OF_REACH, STEEP, MoveStyle, next_style, vary
from climber.solver.search.technique import move_hand

# What each of these adds to the effort of a choice of feet.
JUMP_EFFORT = 0.2  # feet from which the hold is out of reach
TRAVEL_EFFORT = 0.2  # a metre that the hand goes, past a short way
SHORT = 0.9  # m
KNOWN_EFFORT = 0.15  # less, for feet with which the move has gone from another state
REPEAT_EFFORT = 0.3  # each success, as the move is made again only to arrive in another stance
TRY_EFFORT = 0.03  # each try
MISS_EFFORT = 0.4  # more, for a metre by which the best of them missed
MOST_MISS = 0.6  # m

FOLLOW_UPS = 2  # more styles that are tried at once, while each misses narrowly
MOST_WAIT = 150  # ticks, for a gust to pass


@dataclass
class FootOption:
    """One placing of the feet for a hand move, and how the tries with it have ended."""

    choice: Choice
    base_effort: float
    tries: int = 0
    misses: dict[MoveStyle, float] = field(default_factory=dict)  # m, and 0 for one that went

    @property
    def miss(self) -> float:
        return min(self.misses.values(), default=math.inf)

    @property
    def effort(self) -> float:
        """The estimate, raised by its tries and by its nearest miss."""
        each = TRY_EFFORT + MISS_EFFORT * min(self.miss, MOST_MISS)
        return self.base_effort + each * self.tries


class CompletedMove(NamedTuple):
    """A hand move that succeeded, with what it takes to repeat it."""

    hand: int
    goal: int
    feet: Feet
    style: MoveStyle
    before: RolloutState  # with the feet placed
    after: RolloutState

    @property
    def edge(self) -> Edge:
        return self.hand, self.before.on[1 - self.hand], self.goal


class MoveOptions:
    """The placings of the feet for one hand's move to one site, from one state."""

    def __init__(
        self,
        rollout: Rollout,
        footwork: Footwork,
        hand: int,
        goal: int,
        known: CompletedMove | None,
    ) -> None:
        """``known`` is the same move as it has gone from another state."""
        self._known = known
        self._footwork = footwork
        self.hand = hand
        self.goal = goal
        on = footwork.start.on
        model = rollout.model
        self.after = model.after(hand, on[1 - hand], goal)  # the hands' sites
        self.tries = 0
        self._jumped: dict[tuple[int, MoveStyle], float] = {}  # m missed, by the state's id
        self._static_miss: float | None = None  # m, the least of any try without a jump
        model.follow(footwork.start.frame)
        move = hand, on[1 - hand], goal, on[hand]
        choices = {choice.feet: choice for choice in model.choices(*move)}
        near = {(on[2], on[3]), (on[2], OFF), (OFF, on[3])}
        near |= {known.feet} if known else set()
        for left, right in list(choices)[:3]:
            near |= {(left, on[3]), (on[2], right)}
        choices |= {feet: model.choice(*move, feet) for feet in sorted(near - set(choices))}
        self._options = []
        points = model.sites.points
        frame = footwork.start.frame
        travel = math.dist(points[goal], frame.tips[hand])
        for choice in choices.values():
            base_effort = choice.effort + footwork.effort(choice.feet)
            base_effort += JUMP_EFFORT * (choice.shortfall > OUT_OF_REACH)
            base_effort += model.sharing_effort * (OFF != choice.feet[0] == choice.feet[1])
            base_effort -= KNOWN_EFFORT * bool(known and known.feet == choice.feet)
            if base_effort < math.inf:
                self._options.append(
                    FootOption(choice, base_effort + TRAVEL_EFFORT * max(0.0, travel - SHORT))
                )
        self.failure: MoveFailedError | None = None  # the nearest miss

    @property
    def effort(self) -> float:
        return min(map(self._effort, self._options), default=math.inf)

    @property
    def nearest_miss(self) -> float:
        """The metres by which the hand's best try has missed."""
        return min(option.miss for option in self._options)

    @property
    def setback(self) -> float:
        """The effort that failed tries have added. It is infinite if no feet will do."""
        if not self._options:
            return math.inf
        return self.effort - min(option.base_effort for option in self._options)

    def _effort(self, option: FootOption) -> float:
        return option.effort + self._footwork.setback(option.choice.feet)

    def attempt(self, rollout: Rollout, random: np.random.Generator) -> CompletedMove:
        """Try the move with the most promising feet. Raises ``MoveFailedError`` if it fails."""
        option = min(self._options, key=self._effort)
        self.tries += 1
        try:
            before = self._footwork.place(rollout, option.choice.feet, random)
        except MoveFailedError as failure:
            self.failure = self.failure or failure
            raise
        for _ in range(FOLLOW_UPS):
            try:
                return self._try_style(rollout, option, before, random)
            except MoveFailedError as failure:
                if failure.miss > NEAR_MISS:
                    raise
        return self._try_style(rollout, option, before, random)

    def _try_style(
        self,
        rollout: Rollout,
        option: FootOption,
        before: RolloutState,
        random: np.random.Generator,
    ) -> CompletedMove:
        # On a steep wall, a static miss means that other feet would miss too.
        static_miss = self._static_miss if -before.frame.face[2, 2] > STEEP else None
        idea = next_style(option.misses, option.choice.shortfall, static_miss, random)
        if (known := self._known) and known.feet == option.choice.feet and option.tries == 1:
            idea = known.style if known.style not in option.misses else idea
        if (id(before), idea) in self._jumped:  # other options leave the feet as this one does
            option.misses[idea] = self._jumped[id(before), idea]
            idea = vary(idea, random)
        style = idea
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
            option.misses[idea] = failure.miss
            if style.jump:
                self._jumped[id(before), idea] = failure.miss
            if not style.jump and (self._static_miss is None or failure.miss < self._static_miss):
                self._static_miss = failure.miss
            if self.failure is None or failure.miss <= self.failure.miss:
                self.failure = failure
            raise
        option.misses[idea] = 0.0
        option.base_effort += REPEAT_EFFORT
        return CompletedMove(self.hand, self.goal, option.choice.feet, style, before, after)
