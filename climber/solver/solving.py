"""Finds a way up a wall."""

import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field

from climber.base.terms import HANDS, LIMBS
from climber.base.values import checked
from climber.sim.frame import Frame
from climber.sim.settings import SEED, Settings
from climber.sim.simulation import Snapshot
from climber.solver.limits import usual_seconds
from climber.solver.move_descriptions import Move, describe_moves
from climber.solver.search.best_first import Node, Search
from climber.solver.search.rollout import script_text
from climber.solver.search.session import OutOfBudgetError, Progress, SearchSession
from climber.wall.model import Wall

HINT_STRENGTH = (
    0.6  # of the climber's strength, that a hint is planned for, so that it is an easy move
)


@dataclass(frozen=True)
class Solution:
    """If it is not solved, the script and the moves lead to the high point."""

    solved: bool
    script: str  # JSON Lines
    moves: tuple[Move, ...]
    high_point: float  # m, of the higher hand
    stopped_by: str  # the move that would not go, and why; empty if solved
    tries: int  # at hand moves
    seconds: float  # that the search took
    frames: tuple[Frame, ...] = field(
        repr=False, compare=False
    )  # at the start and each hand's grab


def solve(
    wall: Wall,
    settings: Settings | None = None,
    *,
    seconds: float | None = None,
    seed: int = 0,
    start: Snapshot | None = None,
    first_move: bool = False,
    on_progress: Callable[[Progress], None] | None = None,
) -> Solution:
    """Search for at most some seconds, from the route's start or from a snapshot.

    The usual limit is a minute, and more on a high wall.

    With ``first_move`` it stops at the first hand move that goes, which is enough for a hint.
    """
    seed = int(checked("seed", SEED.whole, seed))

    seconds = usual_seconds(wall) if seconds is None else seconds

    def should_continue(search: Search) -> bool:
        if on_progress:
            on_progress(Progress(search.tries, hand_height(search.high_point.state.frame)))
        return not (first_move and search.high_point.completed)

    with SearchSession(wall, settings or Settings(), seconds, start) as session:
        top = None
        with suppress(OutOfBudgetError):
            session.survey()
            if first_move:
                session.model.weaken(HINT_STRENGTH)
            top = session.climb(seed, should_continue)
        return solution_of(session, top)


def solution_of(session: SearchSession, top: Node | None) -> Solution:
    search, spent = session.search, time.monotonic() - session.started
    settings = session.simulation.settings
    if search is None:
        frame = session.simulation.frame
        why = session.obstacle or "The time ran out while the wall was being looked over."
        return Solution(
            False, script_text((), settings), (), hand_height(frame), why, 0, spent, (frame,)
        )
    end = top or search.high_point
    frames, lines = session.replay(end), end.state.lines
    hands = [LIMBS[hand] for hand in HANDS]
    grabs = [f for f in frames[1:] if any(e.kind == "grab" and e.limb in hands for e in f.events)]
    return Solution(
        solved=top is not None,
        script=script_text(lines, settings),
        moves=describe_moves(lines, frames),
        high_point=hand_height(end.state.frame),
        stopped_by="" if top else search.stopped_by(),
        tries=search.tries,
        seconds=spent,
        frames=(frames[0], *grabs),
    )


def hand_height(frame: Frame) -> float:
    held = [hand for hand in HANDS if frame.holds[hand]]
    return float(frame.tips[held or list(HANDS), 2].max())
