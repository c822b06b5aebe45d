"""One climber working one wall: the simulation, the quick model and the search, on a limit."""

import math
import time
from collections.abc import Callable
from typing import NamedTuple, Self

from climber.base.errors import InputError
from climber.base.values import checked
from climber.sim.frame import Frame
from climber.sim.scripts.playback import ScriptPlayer, run
from climber.sim.scripts.reader import parse_script
from climber.sim.settings import Settings
from climber.sim.simulation import Simulation, Snapshot
from climber.solver.limits import SECONDS
from climber.solver.model.planner import Model
from climber.solver.model.sites import OFF
from climber.solver.model.survey import present_sites, survey
from climber.solver.search.best_first import Node, Search
from climber.solver.search.move_graph import MoveGraph, finishing_sites
from climber.solver.search.rollout import Rollout, RolloutState, script_text
from climber.wall.model import Wall

TRIES_BEFORE_FULL_SURVEY = 150  # tries with no new high point, after which all of a rock is felt
DIVERGENCE_COST = 1.0  # for a node whose script, played from the start, does not lead to it


class OutOfBudgetError(Exception):
    """The time or the ticks have run out."""


class Progress(NamedTuple):
    tries: int
    high_point: float  # m, of the higher hand


class SearchSession:
    """Its clock starts once the simulation is built, so that a first compile is not counted."""

    def __init__(
        self, wall: Wall, settings: Settings, seconds: float, start: Snapshot | None = None
    ) -> None:
        seconds = checked("seconds", SECONDS, seconds)
        if wall.spawn:
            raise InputError(
                f"{wall.source or wall.name}: this is a course on foot, and the solver only climbs"
            )
        self.wall, self.simulation = wall, Simulation(wall, settings)
        self.started = time.monotonic()
        self._deadline = self.started + seconds
        self.ticks, self.most_ticks = 0, math.inf
        if start:
            self.simulation.restore(start)
        self._start = self.simulation.snapshot()
        self.search: Search | None = None
        self._proof: tuple[Node | None, list[Frame]] = None, []
        self.obstacle = ""  # why there is nothing to search

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.simulation.close()

    @property
    def out_of_time(self) -> bool:
        return time.monotonic() > self._deadline

    def survey(self, whole: bool = False) -> None:
        """At first, rock is felt only along the line of the route."""
        body, self._whole = self.simulation.settings.body, whole or not self.wall.rocks
        sites = survey(
            self.wall, body.fingers, self._check_time, None if whole else self._start.frame
        )
        self.obstacle, self.search = "", None
        on = present_sites(self.wall, self._start.frame, sites, body.fingers)
        self.root = RolloutState(self._start, tuple(on), ())
        self.model = Model(self.wall, sites, body)
        self.rollout = Rollout(self.simulation, self.model, self._count_tick)
        self._finish = finishing_sites(self.model, self.wall.route)
        if on[:2] == [OFF, OFF]:
            self.obstacle = "Neither hand is on a hold."
        elif not self._finish:
            self.obstacle = "There is nothing for the hands to hold at the finish."

    @property
    def route_length(self) -> float:
        """From the start to the finish, in a straight line."""
        start, points = self._start.frame.tips[0], self.model.sites.points
        return min((math.dist(start, points[site]) for site in self._finish), default=0.0)

    def use_fingers(self, fingers: float) -> None:
        self.simulation.settings = self.simulation.settings.override({"body.fingers": fingers})
        self.model.fingers = fingers

    def climb(
        self, seed: int, should_continue: Callable[[Search], bool] = lambda _: True
    ) -> Node | None:
        """The end of a way up whose script tops from the start, if one is found."""
        if not self._whole:
            top = self._climb(
                seed,
                lambda search: (
                    should_continue(search) and search.stalled < TRIES_BEFORE_FULL_SURVEY
                ),
            )
            if top or (self.search and not should_continue(self.search)):
                return top
            self.survey(whole=True)
        return self._climb(seed, should_continue)

    def search_briefly(self, seed: int, patience: int) -> Node | None:
        """A way whose every move has gone, though not in one run. It soon gives up."""
        search = Search(
            self.rollout, MoveGraph(self.model, self._finish, self._check_time), self.root, seed
        )
        return search.run(lambda: search.stalled < patience)

    def _climb(self, seed: int, should_continue: Callable[[Search], bool]) -> Node | None:
        if self.obstacle:
            return None
        graph = MoveGraph(self.model, self._finish, self._check_time)
        self.search = search = Search(self.rollout, graph, self.root, seed)
        while top := search.run(lambda: should_continue(search)):
            if self._prove(top, search):
                return top
        return None

    def replay(self, end: Node) -> list[Frame]:
        """Every frame of the script that leads to a node, played from the start."""
        if self._proof[0] is end:
            return self._proof[1]
        script = parse_script(script_text(end.state.lines, self.simulation.settings), self.wall)
        frames = [self.simulation.restore(self._start)]
        player = ScriptPlayer(self.simulation, script)
        while frames[-1].tick < end.state.frame.tick:
            player.step()
            frames.append(self.simulation.frame)
        return frames

    def _prove(self, top: Node, search: Search) -> bool:
        """A restored state drifts. Where that tells, go on from where the script really gets."""
        script = parse_script(script_text(top.state.lines, self.simulation.settings), self.wall)
        nodes = {node.state.frame.tick: node for node in top.path()[:-1]}
        self.simulation.restore(self._start)
        last, diverged, frames = None, False, []
        for frame in run(self.simulation, script):
            frames.append(frame)
            if node := nodes.get(frame.tick):
                diverged |= frame.holds != node.state.frame.holds or bool(frame.slipping.any())
                if not diverged:
                    last = node, node.state._replace(snapshot=self.simulation.snapshot())
        self.ticks += len(frames)
        if self.simulation.frame.outcome == "topped":
            self._proof = top, frames
            return True
        for node in nodes.values():
            if last and node.state.frame.tick >= last[0].state.frame.tick:
                node.penalty += DIVERGENCE_COST
        if last and last[0].parent:
            search.add(Node(last[1], last[0].parent, last[0].completed), again=True)
        self._count_tick()
        return False

    def _check_time(self) -> None:
        if self.out_of_time:
            raise OutOfBudgetError

    def _count_tick(self) -> None:
        self.ticks += 1
        if self.ticks > self.most_ticks or self.out_of_time:
            raise OutOfBudgetError
