"""Best-first search over simulated states. The move graph ranks the moves that it tries."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Self

import numpy as np

from climber.base.terms import HANDS, LIMBS
from climber.base.vectors import interpolate
from climber.body.forearms import strength_at
from climber.solver.model.move_graph import Edge
from climber.solver.model.sites import OFF
from climber.solver.model.statics import SAFE_LOAD
from climber.solver.search.footwork import Footwork, Step, StepFailedError
from climber.solver.search.move_options import CompletedMove, MoveOptions
from climber.solver.search.protecting import clip_with, wants_clip
from climber.solver.search.rollout import MoveFailedError, Rollout, RolloutState
from climber.solver.search.search_graph import SearchGraph
from climber.solver.search.technique import finish, shake_out

# Costs are in the move graph's units.
TRY_COST = 0.06  # of each try from a node
FAILED_STEP_COST = 0.3  # more, if a foot did not get to its site
REPEAT_COST = 0.45  # of each earlier arrival on the same holds
PUMP_COST = 3.0  # of forearms that are empty
EFFORT_COST = 1.0  # of the effort that a move's tries from a node have added
SUCCESS_COST = 1.0  # of making the same move from the same node again
DISTANCE_COST = 0.05  # of a metre to go, which decides where the graph has no path
FREE_HAND = 0.3  # m behind the other hand, at which a hand with no hold is taken to be
NO_PATH_COST = 1e4  # in place of the cost from where the graph has no path
UNPLANNED_COST = 40.0  # of a move that the planning model cannot make
FAILURE_WEIGHTS = (0.08, 0.35, 0.7), (0.25, 1.0, 3.0)  # of a try, by the nearest miss in metres
JUMP_COST = 1.0  # more, of a move that was made with a jump
LOST_HAND_COST = 1.0  # more, of one that has left only one hand on
UNCLIPPED_COST = 5.0  # of going on from a node without the clip that went there
WORTH_SAVING = 0.5  # of a way's cost, for which the search goes on after a top
MOST_TRIES = 400  # from one node

# After these tries with no new high point, every other try is greedy: it aims past that point.
TRIES_BEFORE_GREEDY = 10
GREEDY_NODES = 16  # that a greedy try chooses among
GREEDY_GOALS = 6  # from each of those
GREEDY_RANGE = 1.0  # m under the high point, from where it may start
GREEDY_GAIN = 0.05  # m that it must pass the high point by
GREEDY_FAILURE_EFFORT = 0.024  # that each failure at a move adds there
GREEDY_PENALTY_EFFORT = 0.07  # and a node's penalty of 1
CANDIDATE_NODES = 6  # that any other try chooses among

REST_BELOW = 0.8  # of the reserve
REST_LOAD = 0.3  # of its fresh capacity, that the other hand may bear
REST_TICKS = 240
WORTH_RESTING = 0.03  # of the reserve, that a rest must gain
WAITING_TICKS = 50
TRIES_BEFORE_WAITING = 4  # from one node, after which the climber also tries waiting


@dataclass(eq=False)
class Node:
    """A state in which the climber is at rest, with one hand on a hold or both."""

    state: RolloutState
    parent: Self | None = None
    completed: CompletedMove | None = None  # None for the start and after a rest
    spent: float = 0.0  # the cost of the way to it
    penalty: float = 0.0  # cost added for tired forearms, repeats and failures
    tries: int = 0
    options: dict[tuple[int, int], MoveOptions] = field(default_factory=dict)  # by hand and goal
    successes: dict[tuple[int, int], int] = field(default_factory=dict)
    footwork: Footwork | None = None

    @property
    def hands(self) -> tuple[int, ...]:
        """The two hands' sites."""
        return self.state.on[:2]

    def path(self) -> list[Self]:
        """The nodes from the start to this one."""
        nodes = [self]
        while parent := nodes[-1].parent:
            nodes.append(parent)
        return nodes[::-1]

    def edges(self) -> list[Edge]:
        """The hand moves from the start to this node."""
        return [node.completed.edge for node in self.path() if node.completed]


def _pump_cost(state: RolloutState) -> float:
    return PUMP_COST * (1 - float(state.frame.reserves.mean()))


class Search:
    """Grows a tree of nodes from a start, by trying one hand move at a time in the simulation."""

    def __init__(
        self, rollout: Rollout, graph: SearchGraph, start: RolloutState, seed: int
    ) -> None:
        self._rollout = rollout
        self._graph = graph
        self._random = np.random.default_rng(seed)
        self.high_point = root = Node(start, penalty=_pump_cost(start))
        self.nodes = [root]
        self.tries = self._gained_at = 0
        self._arrivals: dict[tuple[int, ...], int] = {}
        self._failed_steps: dict[tuple[int, ...], Counter[Step]] = defaultdict(Counter)
        self._completed: dict[Edge, CompletedMove] = {}  # the last of each that went
        self._unvisited = [root]
        self._most_cost = math.inf  # of a way that is still worth finding
        self._finish_failure: MoveFailedError | None = None

    def run(self, should_continue: Callable[[], bool]) -> Node | None:
        """Search until a node tops. It returns None if it is stopped, or has nothing to try."""
        while should_continue():
            while self._unvisited:
                if topped := self._finish_or_rest(self._unvisited.pop()):
                    return topped
            if self.has_no_path and self.stalled > 2 * TRIES_BEFORE_GREEDY:
                break
            has_topped = self._most_cost < math.inf
            stuck = self.stalled > TRIES_BEFORE_GREEDY and self.tries % 2 and not has_topped
            if best := (stuck and self._greediest()) or self._best():
                self._attempt(*best)
            elif has_topped or not self._wait_for_panels(self.nodes[-1]):
                break
        return None

    def ask_for_less_than(self, top: Node) -> None:
        """From now on, try only moves that may lead to a cheaper way than this one."""
        self._most_cost = top.spent - WORTH_SAVING

    @property
    def metres_left(self) -> float:
        """The hands' mean distance from the finish at the high point."""
        return self._distance_to_go(self.high_point.hands)

    @property
    def stalled(self) -> int:
        """The number of tries since the last new high point."""
        return self.tries - self._gained_at

    @property
    def has_no_path(self) -> bool:
        """Whether the graph has no path from the start, so that only the high point matters."""
        return self.tries > 0 and self._graph.cost_to_go(self.nodes[0].hands) == math.inf

    def stopped_by(self) -> str:
        """Words for the move from the high point that was tried most, and for its best try."""
        hands = self.high_point.hands
        name_of = self._rollout.model.name_of
        if self._at_finish(self.high_point) and self._finish_failure:
            return str(self._finish_failure)
        here = [node for node in self.nodes if node.hands == hands]
        tried = [
            options
            for node in here
            for options in node.options.values()
            if options.failure and self._distance_to_go(options.after) < self._distance_to_go(hands)
        ]
        if not tried and self.has_no_path:
            held = max(hands, key=lambda site: (site != OFF, -self._graph.distances[site]))
            gap, goal = self._graph.next_beyond(held)
            return f"From {name_of(held)} it is {gap:.2f} m to {name_of(goal)}: out of reach."
        if not tried:
            return "No move onward from there was found, or there was no time to try one."
        most = max(tried, key=lambda options: options.tries)
        who = LIMBS[most.hand].replace("_", " ").capitalize()
        return f"{who} to {name_of(most.goal)} would not go. {most.failure}"

    def _at_finish(self, node: Node) -> bool:
        return all(site in self._graph.finish for site in node.hands)

    def add(self, node: Node, again: bool = False) -> None:
        """Add a node. With ``again`` it replaces one, and so counts as no further arrival."""
        count = 0 if again else self._arrivals.get(node.hands, 0)
        self._arrivals[node.hands] = self._arrivals.get(node.hands, 0) + (not again)
        node.penalty += REPEAT_COST * count * (node.completed is not None) + _pump_cost(node.state)
        self.nodes.append(node)
        self._unvisited.append(node)
        if self._distance_to_go(node.hands) < self._distance_to_go(self.high_point.hands):
            self.high_point = node
            self._gained_at = self.tries

    def drop(self, first: Node) -> None:
        """Forget a node that is not the start, and all that follow from it."""
        self.nodes = [node for node in self.nodes if first not in node.path()]
        self._arrivals = dict(Counter(node.hands for node in self.nodes))
        self.high_point = min(self.nodes, key=lambda node: self._distance_to_go(node.hands))
        self._gained_at = self.tries

    def _distance_to_go(self, hands: tuple[int, ...]) -> float:
        """The hands' mean distance from the finish."""
        left, right = hands
        distances = self._graph.distances
        if OFF in hands:
            return distances[max(hands)] + FREE_HAND
        return (distances[left] + distances[right]) / 2

    def _cost_to_go(self, hands: tuple[int, ...]) -> float:
        path_cost = min(self._graph.cost_to_go(hands), NO_PATH_COST)
        return path_cost + DISTANCE_COST * self._distance_to_go(hands)

    def _move_cost(self, hands: tuple[int, ...], hand: int, goal: int) -> float:
        return min(self._graph.cost(hands, hand, goal), UNPLANNED_COST)

    def _finish_or_rest(self, node: Node) -> Node | None:
        """Try to finish from a node on the finish, or to rest at a tired one. Returns a top."""
        rollout = self._rollout
        frame = node.state.frame
        try:
            if node.spent > self._most_cost:
                return None
            if self._at_finish(node):
                rollout.resume(node.state)
                finish(rollout)
                return Node(rollout.save(), node, spent=node.spent)
            if wants_clip(rollout.model.wall, frame):
                self._clip(node)
            elif frame.reserves.min() < REST_BELOW and all(frame.holds[:2]):
                self._rest(node)
        except MoveFailedError as failure:
            if self._at_finish(node):
                node.penalty += SUCCESS_COST
                self._finish_failure = failure
        return None

    def _clip(self, node: Node) -> None:
        """Add a node at which the rope is in, if either hand can be spared for that."""
        rollout = self._rollout
        frame = node.state.frame
        for hand in sorted(HANDS, key=lambda hand: frame.capacities[hand]):
            rollout.resume(node.state)
            with suppress(MoveFailedError):
                clip_with(rollout, hand)
                self.add(Node(rollout.save(), node, spent=node.spent), again=True)
                node.penalty += UNCLIPPED_COST
                return

    def _rest(self, node: Node) -> None:
        """Add a node at which the more tired arm has been shaken out, if the other can hold."""
        rollout = self._rollout
        reserves = node.state.frame.reserves
        hand = int(reserves.argmin())
        rollout.model.follow(node.state.frame)
        load = rollout.model.pose(node.state.on, reaching=hand).loads[1 - hand]
        if load < SAFE_LOAD and load * strength_at(reserves[1 - hand]) < REST_LOAD:
            rollout.resume(node.state)
            shake_out(rollout, hand, REST_TICKS)
            if rollout.frame.reserves.sum() > reserves.sum() + WORTH_RESTING:
                self.add(Node(rollout.save(), node, spent=node.spent), again=True)

    def _wait_for_panels(self, node: Node) -> bool:
        """On a wall that moves, add a node that is later in time. Returns whether it did."""
        if not self._rollout.model.wall.moves:
            return False
        self._rollout.resume(node.state)
        try:
            self._rollout.wait(WAITING_TICKS)
        except MoveFailedError:
            return False
        self.add(Node(self._rollout.save(), node, spent=node.spent), again=True)
        return True

    def _best(self) -> tuple[Node, MoveOptions] | None:
        """The move with the least estimated cost to the finish, from the most promising nodes."""
        graph = self._graph
        graph.refine([self.nodes[-1].hands])
        while True:
            least = math.inf
            best = None
            for count, node in enumerate(self._candidates()):
                if best and count >= CANDIDATE_NODES:
                    break
                bound = node.penalty + TRY_COST * node.tries
                for hand, goal, after, left in self._moves(node):
                    if bound + left >= least:
                        break
                    repeats = REPEAT_COST * self._arrivals.get(after, 0)
                    if node.spent + left - repeats > self._most_cost:
                        continue
                    cost = bound + left + EFFORT_COST * self._options(node, hand, goal).setback
                    if cost < least:
                        least = cost
                        best = (node, node.options[hand, goal], after)
            if best is None:
                return None
            if not graph.refine([best[0].hands, best[2]]):
                return best[:2]

    def _candidates(self) -> list[Node]:
        """The nodes that may lead to a way that is cheap enough, the most promising first."""
        costs = {node: self._cost_to_go(node.hands) for node in self.nodes}
        hopeful = (node for node, left in costs.items() if node.spent + left <= self._most_cost)
        return sorted(hopeful, key=lambda node: node.penalty + TRY_COST * node.tries + costs[node])

    def _greediest(self) -> tuple[Node, MoveOptions] | None:
        """The likeliest move past the high point, whatever the graph expects of what follows."""
        mark = self.metres_left
        points = self._rollout.model.sites.points
        near = [
            node for node in self.nodes if self._distance_to_go(node.hands) < mark + GREEDY_RANGE
        ]
        least = math.inf
        best = None
        most = math.inf if self.has_no_path else NO_PATH_COST
        for i in self._random.permutation(len(near))[:GREEDY_NODES].tolist():
            node = near[i]
            onward = [
                (math.dist(points[goal], points[node.hands[1 - hand]]), hand, goal)
                for hand, goal, after, left in self._moves(node)
                if left < most and self._distance_to_go(after) < mark - GREEDY_GAIN
            ]
            for _, hand, goal in sorted(onward)[:GREEDY_GOALS]:
                options = self._options(node, hand, goal)
                failures = self._graph.failures((hand, node.hands[1 - hand], goal))
                cost = options.effort + GREEDY_FAILURE_EFFORT * failures
                cost += GREEDY_PENALTY_EFFORT * node.penalty
                if cost < least:
                    least = cost
                    best = (node, options)
        return best

    def _moves(self, node: Node) -> list[tuple[int, int, tuple[int, int], float]]:
        """Each move's hand, goal, both hands' sites after it and cost to the top, least first."""
        hands = node.hands
        model = self._rollout.model
        moves = []
        for hand in [hand for hand in HANDS if hands[hand] == OFF] or model.hands:
            holding = hands[1 - hand]
            for goal in self._graph.goals(holding):
                if goal != hands[hand]:
                    after = model.after(hand, holding, goal)
                    left = self._move_cost(hands, hand, goal) + self._cost_to_go(after)
                    left += SUCCESS_COST * node.successes.get((hand, goal), 0)
                    left += REPEAT_COST * self._arrivals.get(after, 0)
                    moves.append((hand, goal, after, left))
        return sorted(moves, key=lambda move: move[3])

    def _options(self, node: Node, hand: int, goal: int) -> MoveOptions:
        if (hand, goal) not in node.options:
            failed = self._failed_steps[node.state.on]
            node.footwork = node.footwork or Footwork(node.state, failed, self._rollout.model)
            known = self._completed.get((hand, node.hands[1 - hand], goal))
            node.options[hand, goal] = MoveOptions(self._rollout, node.footwork, hand, goal, known)
        return node.options[hand, goal]

    def _attempt(self, node: Node, options: MoveOptions) -> None:
        """Try a move once, tell the graph the result, and add a node if it succeeded."""
        move = options.hand, options.goal
        edge = options.hand, node.hands[1 - options.hand], options.goal
        node.tries += 1
        if node.tries == TRIES_BEFORE_WAITING:
            self._wait_for_panels(node)
        if node.tries == MOST_TRIES:
            node.penalty = math.inf
        self.tries += 1
        try:
            completed = options.attempt(self._rollout, self._random)
        except StepFailedError:  # that says more of this stance than of the move
            node.penalty += FAILED_STEP_COST
            self._graph.record_try(edge, FAILURE_WEIGHTS[1][0])
            return
        except MoveFailedError:
            if OFF in node.hands:  # so does a miss from one hand
                node.penalty += FAILED_STEP_COST
                return
            self._graph.record_try(edge, interpolate(options.nearest_miss, *FAILURE_WEIGHTS))
            return
        self._graph.record_try(edge, 0.0)
        self._completed[edge] = completed
        node.successes[move] = node.successes.get(move, 0) + 1
        self._graph.refine([node.hands])
        cost = self._move_cost(node.hands, *move) + JUMP_COST * bool(completed.style.jump)
        lost = LOST_HAND_COST * (OFF in completed.after.on[:2])
        self.add(Node(completed.after, node, completed, node.spent + cost + lost, lost))
