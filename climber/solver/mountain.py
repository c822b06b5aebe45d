"""Climbs a mountain a leg at a time, and walks along its ledges."""

import math
from collections.abc import Sequence

import numpy as np

from climber.base.terms import TICKS_PER_SECOND
from climber.sim.frame import Frame
from climber.solver.model.leg import Leg
from climber.solver.scripts.leader import Leader
from climber.solver.scripts.writer import ScriptLine
from climber.solver.search.session import SearchSession, ShouldContinue
from climber.wall.mountain.plan import SIDES, Line, Mountain, Pitch

LEG = 3.0  # m
SHORTEST_LEG = 1.5  # m, to a ledge
CORRIDOR = 1.1  # m to each side of a line
PATIENCE = 40  # tries with no new high point, after which a leg is given up
MOST_SETBACKS = 10  # with no new high point
MOST_PROOFS = 3  # of one pitch
STAND_OFF = 0.6  # m from the foot of a line, where the climber pulls on
STARTS = (0.0, 0.2, -0.2)  # m to the right of there, that are tried
WALKING = 0.4  # of the stick
ARRIVED = 0.15  # m
MOST_WALK = 20 * TICKS_PER_SECOND
MOST_PULL = 4 * TICKS_PER_SECOND
PAUSE = 30  # ticks
RESTED = 0.85  # of each muscle's reserve, that the climber waits for on a ledge
RESTING_UNDER = 6.0  # m under a ledge, from which the climber rests between two legs
MANTLING_RESERVE = 0.45  # much under this, the press of a mantle often fails
LEAST_GAIN = 0.003  # of a reserve in a second
HIPS_IN = (0.0, 0.1, -0.2)  # m
MOST_REST = 120 * TICKS_PER_SECOND


class StoppedError(Exception):
    """No way on was found."""


def line_at(pitch: Pitch, frame: Frame) -> Line:
    """The line that the climber is nearer to."""
    return pitch.lines[int(frame.com[0] > 0)]


def next_leg(mountain: Mountain, frame: Frame, length: float = LEG) -> Leg:
    """The next few metres of the nearer line."""
    x, _, z = frame.com.tolist()
    pitch = mountain.pitch_at(z)
    line = line_at(pitch, frame)
    top = float(frame.tips[:2, 2].max()) + length
    xs = min(line.x, x) - CORRIDOR, max(line.x, x) + CORRIDOR
    return Leg(top, xs) if top < pitch.high - SHORTEST_LEG else Leg(pitch.high, xs, to_ledge=True)


class Ascent:
    """Searches each leg in a session, and has a leader climb it."""

    def __init__(
        self,
        session: SearchSession,
        leader: Leader,
        seed: int,
        should_continue: ShouldContinue = lambda _: True,
    ) -> None:
        assert session.wall.mountain
        self._mountain = session.wall.mountain
        self._session = session
        self._leader = leader
        self._seed = seed
        self._should_continue = should_continue

    def prove_pitch(self, side: str | None = None) -> None:
        """Climb a pitch from its belay, again if need be, until its script is sure to repeat it."""
        belay = self._leader.mark()
        for _ in range(MOST_PROOFS):
            self.climb_pitch(side)
            if self._leader.is_unbroken():
                return
            self._leader.go_back(belay)
            self._seed += MOST_SETBACKS + 1
        raise StoppedError("No climb of the pitch repeated when it was played again.")

    def climb_pitch(self, side: str | None = None) -> None:
        """Go on to the next ledge, by one line or else by the nearer. Raises ``StoppedError``."""
        leader = self._leader
        pitch = self._mountain.pitch_at(float(leader.frame.com[2]))
        if leader.frame.state == "ground":
            line = line_at(pitch, leader.frame) if side is None else pitch.lines[SIDES.index(side)]
            leader.wait(MOST_REST, lambda frame: frame.least_reserve > RESTED)
            self._start_up(line.x, pitch.y - STAND_OFF)
        self._climb_to(pitch.high)
        if pitch is self._mountain.pitches[-1] and (goal := self._session.wall.goal):
            self._walk_to(goal.at[:2])

    def _climb_to(self, ledge: float) -> None:
        """After a fall the leg is tried again. After a dead end or many falls, so is the last."""
        leader = self._leader
        marks = [leader.mark()]
        highest = 0.0
        setbacks = 0
        while not (leader.frame.state == "ground" and leader.frame.com[2] > ledge):
            plan, why = self._search(setbacks)
            if plan:
                leader.follow(plan)
            frame = leader.frame
            is_on = frame.state == "climb" and any(frame.holds[:2])
            is_up = frame.state == "ground" and frame.com[2] > ledge
            if plan and (is_on or is_up) and not leader.script.is_stuck:
                self._rest_under(ledge)
                marks.append(leader.mark())
            else:
                is_dead_end = not plan or setbacks % 3 == 2
                marks = (marks[:-1] or marks) if is_dead_end else marks
                leader.go_back(marks[-1])
            setbacks = 0 if leader.frame.com[2] > highest + LEG / 6 else setbacks + 1
            highest = highest if setbacks else float(leader.frame.com[2])
            if setbacks > MOST_SETBACKS:
                raise StoppedError(why or "No leg that was found went in an unbroken climb.")

    def _rest_under(self, ledge: float) -> None:
        """Near a ledge, stand with the hips in until the arms can mantle, or gain no more."""
        leader = self._leader
        frame = leader.frame
        is_near = ledge - frame.com[2] < RESTING_UNDER
        if not (is_near and all(frame.holds) and frame.least_reserve < MANTLING_RESERVE):
            return
        leader.script.add(shift=list(HIPS_IN))
        leader.wait(PAUSE)
        before = 0.0
        while before + LEAST_GAIN < leader.frame.least_reserve < MANTLING_RESERVE:
            before = leader.frame.least_reserve
            leader.wait(TICKS_PER_SECOND)

    def _search(self, setbacks: int) -> tuple[Sequence[ScriptLine], str]:
        """The lines of a way up the next leg, or else none and the reason.

        Each setback gives it more patience and another length, and so another way. It is bold only
        where sure moves do not join up.
        """
        session = self._session
        length = LEG * (1 - 0.618 * setbacks % 0.7)
        patience = PATIENCE * (1 + setbacks)
        leg = next_leg(self._mountain, self._leader.frame, length)
        for bold in (False, True):
            session.begin_leg(self._leader.simulation.snapshot(), leg._replace(bold=bold))
            if top := session.climb(
                self._seed + setbacks,
                lambda search: self._should_continue(search) and search.stalled < patience,
            ):
                return top.state.script.closed().lines, ""
            if (search := session.highest_search()) and not search.has_no_path:
                break
        return (), session.obstacle or (search.stopped_by() if search else "")

    def _walk_to(self, place: Sequence[float]) -> None:
        """Walk in from the edge, and then along the ledge."""
        for goal in ((float(self._leader.frame.com[0]), place[1]), place):
            self._walk_straight(goal)

    def _walk_straight(self, place: Sequence[float]) -> None:
        leader = self._leader
        way = np.subtract(place, leader.frame.com[:2])
        if (far := math.hypot(*way)) < ARRIVED:
            return
        heading = round(math.degrees(math.atan2(-way[0], way[1])), 1)
        leader.script.add(look=[heading, 0], move=[0, WALKING])
        leader.wait(MOST_WALK, lambda frame: (place - frame.com[:2]) @ way < ARRIVED * far)
        leader.script.add(move=[0, 0])
        leader.wait(PAUSE // 2)

    def _start_up(self, x: float, y: float) -> None:
        """Walk to the foot of a line and pull on: there, or else a little to one side."""
        leader = self._leader
        belay = leader.mark()
        for aside in np.roll(STARTS, self._seed).tolist():
            self._walk_to((x + aside, y))
            leader.script.add(look=[0, 0], move=[0, WALKING / 2])
            leader.wait(PAUSE // 2)
            leader.script.add(move=[0, 0], pull_on=True)
            leader.wait(MOST_PULL, lambda frame: all(frame.holds[:2]))
            leader.wait(PAUSE)
            is_on = all(leader.frame.holds[:2]) and not leader.frame.slipping[:2].any()
            if is_on and not leader.script.is_stuck:
                return
            leader.go_back(belay)
        raise StoppedError("No hold at the foot of the line could be taken.")
