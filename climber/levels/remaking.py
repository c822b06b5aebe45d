"""Checks a shipped script against the present body, and repairs or replaces it if it fails."""

from collections.abc import Callable
from contextlib import closing

import numpy as np

from climber.base.errors import InputError
from climber.sim.scripts.playback import run
from climber.sim.scripts.reader import FORMAT, parse_script
from climber.sim.settings import Settings
from climber.sim.simulation import Simulation
from climber.solver.limits import SECONDS
from climber.solver.scripts.conversion import lines_of, to_waiting
from climber.solver.scripts.ensemble import Checkpoint, Ensemble
from climber.solver.scripts.repair import repair
from climber.solver.scripts.writer import ScriptLine, json_lines
from climber.solver.search.session import SearchSession
from climber.solver.solving import solve
from climber.wall.model import Wall

DEFAULT_HEIGHT = Settings().body.height
HEIGHTS = (1.72, DEFAULT_HEIGHT, 1.78)  # m, at which every shipped script that waits must top
MARGIN_HEIGHTS = (1.71, 1.79)  # m, at which it is made to top too, so that those are not by luck
MOST_PASSES = 8  # of repairing and solving, for one script
MOVES_BACK = 4  # from a failure that cannot be repaired, at which the solver first takes over
PATIENCE = 120  # tries with no new high point, after which the solver gives up
TIMED_SEEDS = 4  # that the solver tries on a wall that moves

Report = Callable[[str], None]


class NoScriptError(Exception):
    """No script that tops the wall could be made."""


def needs_clock(wall: Wall) -> bool:
    """Whether a wall's script is timed: it has moving panels, or is a course on foot."""
    return wall.moves or wall.spawn is not None


def tops(wall: Wall, text: str, height: float = DEFAULT_HEIGHT) -> bool:
    """Whether a script tops from the start, for the default climber at some height."""
    with Simulation(wall, Settings().override({"body.height": height})) as simulation:
        for _ in run(simulation, parse_script(text, wall), check_settings=False):
            pass
        return simulation.frame.outcome == "topped"


def failing_heights(wall: Wall, text: str) -> list[float]:
    """The heights at which a shipped script must top, and does not."""
    heights = (DEFAULT_HEIGHT,) if needs_clock(wall) else HEIGHTS
    return [height for height in heights if not tops(wall, text, height)]


def remake_script(wall: Wall, text: str, report: Report = lambda _: None) -> str:
    """A script that tops a wall: the given one if it still does, or else a repaired or a new one.

    ``text`` is empty for a wall with no script yet. Unless the wall needs a clock, the result waits
    and tops at ``HEIGHTS`` and ``MARGIN_HEIGHTS``.
    Raises ``NoScriptError`` if there is none. ``report`` is told of each change.
    """
    try:
        parse_script(text, wall)
    except InputError as error:
        report(f"set aside: {error}")
        text = ""
    if needs_clock(wall):
        return text if text and tops(wall, text) else _solve_timed(wall, report)
    given = lines = lines_of(text)
    if any("t" in line for line in lines):
        if not all("t" in line for line in lines):
            raise NoScriptError("give every line a time, or none")
        report("converted to lines that wait")
        lines = to_waiting(lines, wall, Settings())
    with closing(Ensemble(wall, Settings(), HEIGHTS + MARGIN_HEIGHTS, strict=True)) as ensemble:
        if missing := set(HEIGHTS) - set(ensemble.start.snapshots):
            raise NoScriptError(f"a climber of {min(missing)} m cannot take the start")
        lines = _remake_waiting(wall, ensemble, lines, report)
    return text if lines == given else _text_of(lines)


def _solve_timed(wall: Wall, report: Report) -> str:
    if wall.spawn:
        raise NoScriptError("the solver only climbs, so a course's script must be edited by hand")
    for seed in range(TIMED_SEEDS):
        if (solution := solve(wall, seed=seed)).solved:
            report("solved")
            return _text_of(lines_of(solution.script))
    raise NoScriptError(solution.stopped_by)


def _remake_waiting(
    wall: Wall, ensemble: Ensemble, lines: list[ScriptLine], report: Report
) -> list[ScriptLine]:
    """Repair and solve by turns, until a pass needs neither."""
    failure = ""
    moves_back = MOVES_BACK
    for seed in range(MOST_PASSES):
        lines, changes, checkpoints, failure = repair(ensemble, lines, np.random.default_rng(seed))
        if changes:
            report(f"repaired in {changes} {'place' if changes == 1 else 'places'}")
        if not failure and not changes:
            return lines
        if failure:
            report(failure)
            start = checkpoints[max(0, len(checkpoints) - 1 - moves_back)]
            if rest := _solve_from(wall, ensemble, start, seed):
                report(f"solved from line {start.line_count + 2}")
                lines = lines[: start.line_count] + rest
            else:
                moves_back *= 3
    raise NoScriptError(failure or "it needed a repair in every pass")


def _solve_from(wall: Wall, ensemble: Ensemble, start: Checkpoint, seed: int) -> list[ScriptLine]:
    """The lines that take every climber from a checkpoint to the top; none if no way is found."""
    others = dict(start.snapshots)
    snapshot = others.pop(DEFAULT_HEIGHT)
    with SearchSession(wall, Settings(), SECONDS.high, snapshot) as session:
        session.survey()
        checkpoint = Checkpoint(others, 0)
        top = session.climb_with(ensemble, checkpoint, seed, lambda s: s.stalled < PATIENCE)
    return list(top.state.script.lines) if top else []


def _text_of(lines: list[ScriptLine]) -> str:
    return json_lines([{"format": FORMAT}, *lines])
