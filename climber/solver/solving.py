"""Finds a way up a wall."""

import time
from collections.abc import Callable, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, field, replace

from climber.base.terms import HANDS, LIMBS
from climber.base.values import checked
from climber.sim.frame import Frame
from climber.sim.scripts.playback import Played
from climber.sim.settings import SEED, Settings
from climber.sim.simulation import Simulation, Snapshot
from climber.solver.limits import SECONDS, usual_seconds
from climber.solver.mountain import Ascent, StoppedError, next_leg
from climber.solver.move_descriptions import Move, describe_moves
from climber.solver.scripts.ensemble import Ensemble
from climber.solver.scripts.leader import Leader
from climber.solver.scripts.writer import script_text
from climber.solver.search.best_first import Node, Search
from climber.solver.search.session import OutOfBudgetError, Progress, SearchSession, ShouldContinue
from climber.wall.model import Wall

HINT_STRENGTH = 0.6  # of the climber's, that a hint is planned for, so that it is an easy move
HEIGHT_MARGIN = 0.03  # m shorter and taller, for which a script should also top
ENSEMBLE_PATIENCE = 40  # tries with no new high point, after which those heights are given up
ENSEMBLE_TIME_SHARE = 0.6  # of the time limit, after which they are given up too
# The budget of a search that must repeat.
LEAST_TICKS = 20_000
TICKS_PER_METRE = 8_000


@dataclass(frozen=True)
class Solution:
    """The result of a search. If it is not solved, its script leads to the high point."""

    solved: bool
    script: str  # JSON Lines
    moves: tuple[Move, ...]
    high_point: float  # m, of the higher hand
    stopped_by: str  # the move that would not go, and why; empty if solved
    tries: int  # at hand moves
    seconds: float  # that the search took
    # At the start, and as each hand takes a hold.
    frames: tuple[Frame, ...] = field(repr=False, compare=False)
    second_way: "Solution | None" = None  # one that really differs, if that was asked for


def solve(
    wall: Wall,
    settings: Settings | None = None,
    *,
    seconds: float | None = None,
    seed: int = 0,
    start: Snapshot | None = None,
    first_move: bool = False,
    other_heights: bool = True,
    second_way: bool = False,
    on_progress: Callable[[Progress], None] | None = None,
) -> Solution:
    """Search for a way up, from the route's start or from a snapshot, for at most some seconds.

    The usual limit is a minute, and more on a high wall. With ``first_move`` it stops at the first
    hand move that goes, which is enough for a hint.

    From the start of a wall that does not move, it first looks for a way that also goes for a
    climber 3 cm shorter and one 3 cm taller. ``other_heights=False`` skips that, and is quicker.

    After a top it goes on briefly, for a way that costs less. With ``second_way`` it then looks for
    one that really differs.

    A mountain is climbed for the one height, and from a snapshot only as far as the next ledge.
    """
    seed = int(checked("seed", SEED.whole, seed))
    seconds = usual_seconds(wall) if seconds is None else seconds

    with SearchSession(wall, settings or Settings(), seconds, start) as session:

        def should_continue(search: Search) -> bool:
            if on_progress:
                on_progress(Progress(session.tries, hand_height(search.high_point.state.frame)))
            return not (first_move and search.high_point.completed)

        if wall.mountain and not first_move:
            return _climb_mountain(session, seed, should_continue, one_pitch=start is not None)
        top = None
        with suppress(OutOfBudgetError):
            if wall.mountain:
                now = session.simulation.snapshot()
                session.begin_leg(now, next_leg(wall.mountain, now.frame))
            else:
                session.survey()
            if first_move:
                session.model.weaken(HINT_STRENGTH)
            elif other_heights and start is None and not wall.moves:
                top = _climb_at_three_heights(session, seed, seconds, should_continue)
            if not top and (top := session.climb(seed, should_continue)) and not first_move:
                top = session.improve(top, should_continue)
        solution = solution_of(session, top)
        if top and second_way:
            with suppress(OutOfBudgetError):
                if other := session.climb_otherwise(top, seed):
                    return replace(solution, second_way=solution_of(session, other))
        return solution


def solve_repeatably(wall: Wall, settings: Settings) -> Solution:
    """The first way that goes, within a budget of ticks. So no machine's speed changes it."""
    with SearchSession(wall, settings, SECONDS.high) as session:
        session.survey()
        session.most_ticks = max(LEAST_TICKS, TICKS_PER_METRE * session.route_length)
        top = None
        with suppress(OutOfBudgetError):
            top = session.climb(settings.seed)
        return solution_of(session, top)


def _climb_mountain(
    session: SearchSession, seed: int, should_continue: ShouldContinue, *, one_pitch: bool
) -> Solution:
    """To the summit, or to the next ledge, by the nearer line of each pitch."""
    settings = session.simulation.settings
    moves: list[Move] = []
    why = ""
    with Simulation(session.wall, settings) as simulation:
        simulation.restore(session.simulation.snapshot())
        leader = Leader(simulation)
        ascent = Ascent(session, leader, seed, should_continue)
        climb = ascent.climb_pitch if one_pitch else ascent.prove_pitch
        frames = [leader.frame]
        while not why and leader.frame.outcome == "unfinished":
            try:
                climb()
            except StoppedError as cause:
                why = str(cause)
            except OutOfBudgetError:
                why = "The time ran out."
            steps = leader.take_steps()
            moves += describe_moves(steps, session.wall)
            frames += _hand_grabs(steps)
            if one_pitch:
                break
        return Solution(
            solved=not why and leader.frame.outcome != "fell",
            script=script_text(leader.script.lines, settings),
            moves=tuple(moves),
            high_point=hand_height(leader.frame),
            stopped_by=why,
            tries=session.tries,
            seconds=time.monotonic() - session.started,
            frames=tuple(frames),
        )


def _hand_grabs(steps: Sequence[Played]) -> list[Frame]:
    """The frames after the first in which a hand takes a hold."""
    hands = [LIMBS[hand] for hand in HANDS]
    later = (step.frame for step in steps[1:])
    return [f for f in later if any(e.kind == "grab" and e.limb in hands for e in f.events)]


def _climb_at_three_heights(
    session: SearchSession, seed: int, seconds: float, should_continue: ShouldContinue
) -> Node | None:
    """A way that also goes for a shorter and a taller climber, if one is found soon."""
    settings = session.simulation.settings
    heights = settings.body.height - HEIGHT_MARGIN, settings.body.height + HEIGHT_MARGIN
    deadline = session.started + ENSEMBLE_TIME_SHARE * seconds

    def has_hope(search: Search) -> bool:
        in_time = time.monotonic() < deadline
        return should_continue(search) and in_time and search.stalled < ENSEMBLE_PATIENCE

    with closing(Ensemble(session.wall, settings, heights)) as ensemble:
        top = session.climb_with(ensemble, ensemble.start, seed, has_hope)
        return top and session.improve(top, should_continue)


def solution_of(session: SearchSession, top: Node | None) -> Solution:
    """The way to ``top`` or, if that is None, to the high point of all the session's searches."""
    seconds = time.monotonic() - session.started
    search = None if top else session.highest_search()
    settings = session.simulation.settings
    end = top or (search and search.high_point)
    if not end:
        frame = session.simulation.frame
        why = session.obstacle or "The time ran out while the wall was being looked over."
        script = script_text((), settings)
        return Solution(False, script, (), hand_height(frame), why, 0, seconds, (frame,))
    steps = session.replay(end)
    return Solution(
        solved=top is not None,
        script=script_text(end.state.script.lines, settings),
        moves=describe_moves(steps, session.wall),
        high_point=hand_height(end.state.frame),
        stopped_by=search.stopped_by() if search else "",
        tries=session.tries,
        seconds=seconds,
        frames=(steps[0].frame, *_hand_grabs(steps)),
    )


def hand_height(frame: Frame) -> float:
    """The height of the higher hand that has a hold, or of the higher hand if neither has."""
    hands = frame.present(HANDS)
    return float(frame.tips[[hand for hand in hands if frame.holds[hand]] or hands, 2].max())
