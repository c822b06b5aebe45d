"""Best-first search over real states. The chart proposes, and the simulation disposes."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Self

import numpy as np

from climber.base.terms import HANDS, LIMBS
from climber.body.forearms import strength_at
from climber.solver.model.sites import OFF
from climber.solver.model.statics import SAFE_LOAD
from climber.solver.search.move_graph import Chart, move_cost
from climber.solver.search.move_options import Footwork, Made, Options, Step
from climber.solver.search.rollout import Failed, Moment, Rehearsal
from climber.solver.search.technique import finish, shake_out

# In the chart's units of cost.
TRY_COST = 0.06  # of each try from a node
REPEAT_COST = 0.45  # of each earlier arrival on the same holds
PUMP_COST = 3.0  # of forearms that are empty
PROGRESS = 0.35  # the share of a move's own cost that counts, so that the search presses on
MOST_DISCOUNT = 1.0  # that this takes off
SUCCESS_COST = 1.0  # of making the same move from the same node again
DISTANCE_COST = 1.0  # of a metre to go, which the chart overlooks for the trailing hand
FREE_HAND = 0.3  # m behind the other, that a hand on nothing is counted
NO_WAY = 1e4  # in place of the cost from where the chart has no way on
MOST_TRIES = 400  # from one node

# After these tries with no new high point, every other one is a bold one.
PATIENCE = 10
BOLD_NODES, BOLD_GOALS = 16, 6  # that are looked at for it
BOLD_RANGE = 1.0  # m under the high point, from where it may start
GAIN = 0.05  # m that it must pass the high point by
BOLD_SHARE = 0.2  # of a cost, that counts as effort there
LOOKED_AT = 6  # nodes, for any other try

REST_BELOW = 0.8  # of the reserve
REST_LOAD = 0.3  # of its fresh capacity, that the other hand may bear
REST_TICKS = 240
WORTH_RESTING = 0.03  # of the reserve
BIDING_TICKS = 50
BIDING_TRIES = 4  # from one node, after which the climber also tries waiting


@dataclass(eq=False)
class Node:
    """At rest, with a hand on or both."""

    moment: Moment
    parent: Self | None = None
    made: Made | None = None  # None for the start and after a rest
    handicap: float = 0.0
    tries: int = 0
    options: dict[tuple[int, int], Options] = field(default_factory=dict)  # by hand and goal
    successes: dict[tuple[int, int], int] = field(default_factory=dict)
    footwork: Footwork | None = None

    @property
    def hands(self) -> tuple[int, ...]:
        return self.moment.on[:2]

    def path(self) -> list[Self]:
        nodes = [self]
        while parent := nodes[-1].parent:
            nodes.append(parent)
        return nodes[::-1]


def _pump_cost(moment: Moment) -> float:
    return PUMP_COST * (1 - float(moment.frame.reserves.mean()))


class Search:
    def __init__(self, take: Rehearsal, chart: Chart, start: Moment, seed: int) -> None:
        self._take, self._chart, self._random = take, chart, np.random.default_rng(seed)
        self.high_point = root = Node(start, handicap=_pump_cost(start))
        self.nodes = [root]
        self.tries = self._gained_at = 0
        self._arrivals: dict[tuple[int, ...], int] = {}
        self._stumbles: dict[tuple[int, ...], Counter[Step]] = defaultdict(Counter)
        self._unseen = [root]
        self._finish_failure: Failed | None = None

    def run(self, go_on: Callable[[], bool]) -> Node | None:
        """To the next node that has topped. None if it is stopped, or has nothing left to try."""
        while go_on():
            while self._unseen:
                if topped := self._look_at(self._unseen.pop()):
                    return topped
            if self._lost and self.stalled > 2 * PATIENCE:
                break
            stuck = self.stalled > PATIENCE and self.tries % 2
            if best := (stuck and self._boldest()) or self._best():
                self._attempt(*best)
            elif not self._bide(self.nodes[-1]):
                break
        return None

    @property
    def metres_left(self) -> float:
        """From the high point."""
        return self._to_go(self.high_point.hands)

    @property
    def stalled(self) -> int:
        """Tries since the last new high point."""
        return self.tries - self._gained_at

    @property
    def _lost(self) -> bool:
        """Whether the chart has no way from the start. Then only the high point is of interest."""
        return self.tries > 0 and self._chart.left(self.nodes[0].hands) == math.inf

    def stopped_by(self) -> str:
        """The move from the high point's holds that was tried most, and how its best try ended."""
        hands, sites = self.high_point.hands, self._take.model.sites.each
        if self._at_finish(self.high_point) and self._finish_failure:
            return str(self._finish_failure)
        here = [node for node in self.nodes if node.hands == hands]
        tried = [
            options
            for node in here
            for options in node.options.values()
            if options.failure and self._to_go(options.after) < self._to_go(hands)
        ]
        if not tried and self._lost:
            held = max(hands, key=lambda site: (site != OFF, -self._chart.distances[site]))
            gap, goal = self._chart.next_beyond(held)
            return f"From {sites[held].name} it is {gap:.2f} m to {sites[goal].name}: out of reach."
        if not tried:
            return "No move onward from there was found, or there was no time to try one."
        most = max(tried, key=lambda options: options.tries)
        who = LIMBS[most.hand].replace("_", " ").capitalize()
        return f"{who} to {sites[most.goal].name} would not go. {most.failure}"

    def _at_finish(self, node: Node) -> bool:
        return all(site in self._chart.finish for site in node.hands)

    def add(self, node: Node, again: bool = False) -> None:
        """``again`` is for a node that replaces one, and so is no further arrival."""
        count = 0 if again else self._arrivals.get(node.hands, 0)
        self._arrivals[node.hands] = self._arrivals.get(node.hands, 0) + (not again)
        node.handicap += REPEAT_COST * count * (node.made is not None) + _pump_cost(node.moment)
        self.nodes.append(node)
        self._unseen.append(node)
        if self._to_go(node.hands) < self._to_go(self.high_point.hands):
            self.high_point, self._gained_at = node, self.tries

    def _to_go(self, hands: tuple[int, ...]) -> float:
        """The hands' mean distance from the finish."""
        left, right = hands
        distances = self._chart.distances
        if OFF in hands:
            return distances[max(hands)] + FREE_HAND
        return (distances[left] + distances[right]) / 2

    def _left(self, hands: tuple[int, ...]) -> float:
        return min(self._chart.left(hands), NO_WAY) + DISTANCE_COST * self._to_go(hands)

    def _look_at(self, node: Node) -> Node | None:
        """Finish or rest there, if it is the place for that."""
        take, frame = self._take, node.moment.frame
        try:
            if self._at_finish(node):
                take.resume(node.moment)
                finish(take)
                return Node(take.moment(), node)
            if frame.reserves.min() < REST_BELOW and OFF not in node.hands:
                self._rest(node)
        except Failed as failure:
            if self._at_finish(node):
                node.handicap += SUCCESS_COST
                self._finish_failure = failure
        return None

    def _rest(self, node: Node) -> None:
        """The more tired arm. The new node is looked at in its turn, for the other."""
        take, reserves = self._take, node.moment.frame.reserves
        hand = int(reserves.argmin())
        take.model.follow(node.moment.frame)
        load = take.model.pose(node.moment.on, reaching=hand).loads[1 - hand]
        if load < SAFE_LOAD and load * strength_at(reserves[1 - hand]) < REST_LOAD:
            take.resume(node.moment)
            shake_out(take, hand, REST_TICKS)
            if take.frame.reserves.sum() > reserves.sum() + WORTH_RESTING:
                self.add(Node(take.moment(), node), again=True)

    def _bide(self, node: Node) -> bool:
        """On a wall that moves, wait for the holds to come round."""
        if not self._take.model.wall.moves:
            return False
        self._take.resume(node.moment)
        try:
            self._take.wait(BIDING_TICKS)
        except Failed:
            return False
        self.add(Node(self._take.moment(), node), again=True)
        return True

    def _best(self) -> tuple[Node, Options] | None:
        chart = self._chart
        chart.refine([self.nodes[-1].hands])
        while True:
            bounds = [node.handicap + TRY_COST * node.tries for node in self.nodes]
            least, best = math.inf, None
            order = sorted(
                range(len(bounds)), key=lambda i: bounds[i] + self._left(self.nodes[i].hands)
            )
            for node, bound in ((self.nodes[i], bounds[i]) for i in order[:LOOKED_AT]):
                for hand, goal, after, left in self._moves(node):
                    if bound + left >= least:
                        break
                    own = self._cost(node, hand, goal)
                    cost = bound + left + max(PROGRESS * own, own - MOST_DISCOUNT)
                    if cost < least:
                        least, best = cost, (node, node.options[hand, goal], after)
            if best is None:
                return None
            if not chart.refine([best[2]]):
                return best[:2]

    def _boldest(self) -> tuple[Node, Options] | None:
        """The likeliest move past the high point, whatever the chart expects of what follows."""
        mark, points = self.metres_left, self._take.model.sites.points
        near = [node for node in self.nodes if self._to_go(node.hands) < mark + BOLD_RANGE]
        least, best, most = math.inf, None, math.inf if self._lost else NO_WAY
        for i in self._random.permutation(len(near))[:BOLD_NODES].tolist():
            node = near[i]
            onward = [
                (math.dist(points[goal], points[node.hands[1 - hand]]), hand, goal)
                for hand, goal, after, left in self._moves(node)
                if left < most and self._to_go(after) < mark - GAIN
            ]
            for _, hand, goal in sorted(onward)[:BOLD_GOALS]:
                options = self._options(node, hand, goal)
                failures = self._chart.extra((hand, node.hands[1 - hand], goal))
                cost = options.effort + BOLD_SHARE * (failures + node.handicap / 3)
                if cost < least:
                    least, best = cost, (node, options)
        return best

    def _moves(self, node: Node) -> list[tuple[int, int, tuple[int, int], float]]:
        """The hand, its goal, both hands' sites after it and the cost from there, in order."""
        hands, moves = node.hands, []
        for hand in [hand for hand in HANDS if hands[hand] == OFF] or HANDS:
            holding = hands[1 - hand]
            for goal in self._chart.goals(holding):
                if goal != hands[hand]:
                    after = (holding, goal) if hand else (goal, holding)
                    left = self._left(after) + self._chart.extra((hand, holding, goal))
                    left += SUCCESS_COST * node.successes.get((hand, goal), 0)
                    left += REPEAT_COST * self._arrivals.get(after, 0)
                    moves.append((hand, goal, after, left))
        return sorted(moves, key=lambda move: move[3])

    def _options(self, node: Node, hand: int, goal: int) -> Options:
        if (hand, goal) not in node.options:
            node.footwork = node.footwork or Footwork(node.moment, self._stumbles[node.hands])
            node.options[hand, goal] = Options(self._take, node.footwork, hand, goal)
        return node.options[hand, goal]

    def _cost(self, node: Node, hand: int, goal: int) -> float:
        points = self._take.model.sites.points
        span = math.dist(points[goal], points[node.hands[1 - hand]])
        return move_cost(self._options(node, hand, goal).effort, span)

    def _attempt(self, node: Node, options: Options) -> None:
        move = options.hand, options.goal
        edge = options.hand, node.hands[1 - options.hand], options.goal
        node.tries += 1
        if node.tries == BIDING_TRIES:
            self._bide(node)
        if node.tries == MOST_TRIES:
            node.handicap = math.inf
        self.tries += 1
        try:
            made = options.attempt(self._take, self._random)
        except Failed:
            self._chart.learn(edge, went=False)
            return
        self._chart.learn(edge, went=True)
        node.successes[move] = node.successes.get(move, 0) + 1
        self.add(Node(made.after, node, made))
