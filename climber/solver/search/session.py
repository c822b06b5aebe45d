"""Everything that searching one wall takes: the simulation, the planning model and the budget."""

import math
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import NamedTuple, Self

from climber.base.errors import InputError
from climber.base.values import checked
from climber.sim.scripts.playback import Played, play
from climber.sim.scripts.script import NOTHING
from climber.sim.settings import Settings
from climber.sim.simulation import Simulation, Snapshot
from climber.solver.limits import SECONDS
from climber.solver.model.leg import Leg
from climber.solver.model.move_graph import MoveGraph, Way, finishing_sites
from climber.solver.model.planner import Planner
from climber.solver.model.sites import OFF
from climber.solver.model.survey import present_sites, regripped, survey, survey_leg
from climber.solver.scripts.ensemble import Checkpoint, Ensemble
from climber.solver.scripts.writer import ScriptWriter, script_of
from climber.solver.search.best_first import Node, Search
from climber.solver.search.rollout import Rollout, RolloutState
from climber.solver.search.search_graph import SearchGraph
from climber.solver.search.second_way import bar_for_second_way, differs
from climber.wall.model import Wall

TRIES_BEFORE_FULL_SURVEY = 150  # with no new high point, after which all of a rock is surveyed
MOST_IMPROVING_TICKS = 3_000  # nor more than the first way took
SECOND_WAY_TICKS = 3_000
DIVERGENCE_COST = 1.0  # for a node whose script, played from the start, does not lead to it

ShouldContinue = Callable[[Search], bool]


class OutOfBudgetError(Exception):
    """The time or the ticks have run out."""


class Progress(NamedTuple):
    """How far the search for a way up has got."""

    tries: int
    high_point: float  # m, of the higher hand


class SearchSession:
    """The searches of one climber on one wall. Call ``survey`` first.

    Its methods raise ``OutOfBudgetError`` once the seconds or ``most_ticks`` are used up. The clock
    starts when the simulation has been built, so that a first compile is not counted.
    """

    def __init__(
        self, wall: Wall, settings: Settings, seconds: float, start: Snapshot | None = None
    ) -> None:
        seconds = checked("seconds", SECONDS, seconds)
        if wall.is_course:
            raise InputError(
                f"{wall.source or wall.name}: this is a course on foot, and the solver only climbs"
            )
        self.simulation = Simulation(wall, settings)
        self.wall = self.simulation.wall
        self.started = time.monotonic()
        self._deadline = self.started + seconds
        self.ticks = 0  # simulated so far
        self.most_ticks = math.inf
        if start:
            self.simulation.restore(start)
        self.simulation.script_position = None
        self._start = self.simulation.snapshot()
        self._searches: list[Search] = []
        self._proof: tuple[Node | None, list[Played]] = None, []
        self._leg: Leg | None = None
        self._earlier_tries = 0  # on other legs
        self.obstacle = ""  # why there is nothing to search

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.simulation.close()

    @property
    def out_of_time(self) -> bool:
        return time.monotonic() > self._deadline

    @property
    def tries(self) -> int:
        """The tries at hand moves in all searches."""
        return self._earlier_tries + sum(search.tries for search in self._searches)

    @property
    def route_length(self) -> float:
        """The metres from the start to the finish, in a straight line."""
        start = self._start.frame.tips[0]
        points = self.model.sites.points
        return min((math.dist(start, points[site]) for site in self._finish), default=0.0)

    def begin_leg(self, start: Snapshot, leg: Leg) -> None:
        """Forget the searches so far, and survey a leg. Its end then stands in for the finish."""
        self._earlier_tries = self.tries
        self._searches = []
        self.simulation.restore(start)
        self.simulation.script_position = None
        self._start = self.simulation.snapshot()
        self._leg = leg
        self.survey()

    def survey(self, whole: bool = False) -> None:
        """Find the sites for the limbs. Unless ``whole``, rock is sampled only on the route."""
        body = self.simulation.settings.body
        frame = self._start.frame
        self._is_fully_surveyed = whole or not self.wall.rocks or self._leg is not None
        if self._leg:
            sites = survey_leg(self.wall, body.fingers, self._check_time, frame, self._leg)
        else:
            sites = survey(self.wall, body.fingers, self._check_time, None if whole else frame)
        on = present_sites(self.wall, frame, sites, body.fingers)
        self.model = Planner(self.wall, regripped(sites, self.simulation.settings.grips), body)
        script = ScriptWriter(self.wall, frame.tick)
        self.root = RolloutState(self._start, self.model.as_planned(on), script)
        if self._leg and not self._leg.bold:
            self.model.prefer_sure_moves()
        self.rollout = Rollout(self.simulation, self.model, self._count_tick, leg=self._leg)
        self._finish = finishing_sites(self.model, (self._leg or self.wall).route)
        self.obstacle = ""
        if on[:2] == [OFF, OFF]:
            self.obstacle = "Neither hand is on a hold."
        elif not self._finish:
            self.obstacle = "There is nothing for the hands to hold at the finish."

    def best_way(self, like: Node | None = None) -> Way | None:
        """The planning model's way of least cost. The moves up to ``like`` count as possible."""
        if self.obstacle:
            return None
        graph = MoveGraph(self.model, self._finish, self.root.on[:2], self._check_time)
        for edge in like.edges() if like else ():
            graph.allow(edge)
        return graph.best_way()

    def climb(self, seed: int, should_continue: ShouldContinue = lambda _: True) -> Node | None:
        """The last node of a way up whose script tops from the start, or None."""
        if not self._is_fully_surveyed:
            top = self._search_and_prove(
                self.rollout,
                self.root,
                seed,
                lambda search: (
                    should_continue(search) and search.stalled < TRIES_BEFORE_FULL_SURVEY
                ),
            )
            if top or (not self.obstacle and not should_continue(self._searches[-1])):
                return top
            self.survey(whole=True)
        return self._search_and_prove(self.rollout, self.root, seed, should_continue)

    def climb_with(
        self, ensemble: Ensemble, checkpoint: Checkpoint, seed: int, should_continue: ShouldContinue
    ) -> Node | None:
        """As ``climb``, but a move counts only if it also goes for each climber of a checkpoint."""
        ensemble.on_tick = self._count_tick
        rollout = Rollout(self.simulation, self.model, self._count_tick, ensemble)
        root = self.root._replace(checkpoint=checkpoint)
        try:
            return self._search_and_prove(rollout, root, seed, should_continue)
        finally:
            ensemble.on_tick = lambda: None

    def improve(self, top: Node, should_continue: ShouldContinue) -> Node:
        """Go on with the search that found a top, for a way that costs less. Returns the best."""
        search = self._searches[-1]
        stop = self.ticks + min(self.ticks, MOST_IMPROVING_TICKS)
        with suppress(OutOfBudgetError):
            while self.ticks < stop:
                search.ask_for_less_than(top)
                better = search.run(lambda: should_continue(search) and self.ticks < stop)
                if better is None:
                    break
                if self._prove(better, search):
                    top = better
        return top

    def climb_otherwise(self, top: Node, seed: int) -> Node | None:
        """A way up that really differs from this one, if the plan has one and it soon goes."""
        first = top.edges()
        graph = self._new_graph(self.root)
        if not bar_for_second_way(graph, first):
            return None
        search = Search(self.rollout, graph, self.root, seed)
        stop = self.ticks + SECOND_WAY_TICKS
        while other := search.run(lambda: self.ticks < stop):
            if differs(first, other.edges()) and self._prove(other, search):
                return other
        return None

    def highest_search(self) -> Search | None:
        """The search that got nearest to the finish."""
        return min(reversed(self._searches), key=lambda search: search.metres_left, default=None)

    def replay(self, end: Node) -> list[Played]:
        """Every tick of the script that leads to a node, played from the start."""
        if self._proof[0] is end:
            return self._proof[1]
        steps = []
        for place, step in self._play(end):
            steps.append(step)
            if place >= end.state.script.place:
                break
        return steps

    def _new_graph(self, root: RolloutState) -> SearchGraph:
        return SearchGraph(self.model, self._finish, root.on[:2], self._check_time)

    def _search_and_prove(
        self, rollout: Rollout, root: RolloutState, seed: int, should_continue: ShouldContinue
    ) -> Node | None:
        if self.obstacle:
            return None
        search = Search(rollout, self._new_graph(root), root, seed)
        self._searches.append(search)
        while top := search.run(lambda: should_continue(search)):
            if self._prove(top, search):
                return top
        return None

    def _play(self, end: Node) -> Iterator[tuple[tuple[int, int], Played]]:
        """Play a node's script from the start. Each tick comes after its ``ScriptWriter.place``."""
        self.simulation.restore(self._start)
        commands = 0
        last_command = self._start.frame.tick
        for step in play(self.simulation, script_of(end.state.script.lines, self.wall)):
            if step.command is not NOTHING:
                commands += 1
                last_command = step.frame.tick - 1
            yield (commands, step.frame.tick - last_command), step

    def _prove(self, top: Node, search: Search) -> bool:
        """Whether a node's script tops from the start.

        A restored state drifts from an unbroken run. If that makes the script fail, the search
        loses the nodes that the script did not get to. It is given the last one that it did get to,
        in the state in which it got there.
        """
        if self._leg:  # whoever joins the legs up plays each one
            return True
        path = top.path()[:-1]
        nodes = {node.state.script.place: node for node in path}
        reached: tuple[Node, RolloutState] | None = None
        diverged = False
        steps = []
        for place, step in self._play(top):
            steps.append(step)
            if node := nodes.get(place):
                frame = step.frame
                diverged |= frame.holds != node.state.frame.holds or bool(frame.slipping.any())
                if not diverged:
                    snapshot = self.simulation.snapshot()
                    script = node.state.script.copy(frame.tick)
                    reached = node, node.state._replace(snapshot=snapshot, script=script)
        self.ticks += len(steps)
        if self.simulation.frame.outcome == "topped":
            self._proof = top, steps
            return True
        if reached:
            last, state = reached
            if last is not path[-1]:
                search.drop(path[path.index(last) + 1])
            last.penalty += DIVERGENCE_COST
            if last.parent:
                search.add(Node(state, last.parent, last.completed, last.spent), again=True)
        self._count_tick()
        return False

    def _check_time(self) -> None:
        if self.out_of_time:
            raise OutOfBudgetError

    def _count_tick(self) -> None:
        self.ticks += 1
        if self.ticks > self.most_ticks or self.out_of_time:
            raise OutOfBudgetError
