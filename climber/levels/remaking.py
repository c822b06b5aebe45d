"""Checks a shipped script against the present body, and repairs or replaces it if it fails."""

from collections.abc import Callable, Sequence
from contextlib import closing

import numpy as np

from climber.base.errors import InputError
from climber.sim.scripts.playback import run
from climber.sim.scripts.reader import first_line, parse_script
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

# Metres taller than the climber that a script is for.
TALLER = (-0.03, 0.0, 0.03)  # at which every shipped script that waits must top
MARGINS = (-0.04, 0.04)  # at which a repaired one is made to top too, so that those are not by luck
MOST_PASSES = 8  # of repairing and solving, for one script
MOVES_BACK = 4  # from a failure that cannot be repaired, at which the solver first takes over
PATIENCE = 120  # tries with no new high point, after which the solver gives up
TIMED_SEEDS = 4  # that the solver tries on a wall that moves

Report = Callable[[str], None]


class NoScriptError(Exception):
    """No script that tops the wall could be made."""


def needs_clock(wall: Wall) -> bool:
    """Whether the time itself matters on a wall: it has moving panels, or is a course on foot."""
    return wall.moves or (wall.spawn is not None and wall.mountain is None)


def heights_of(settings: Settings, taller: Sequence[float] = TALLER) -> list[float]:
    return [round(settings.body.height + metres, 3) for metres in taller]


def tops(wall: Wall, text: str, settings: Settings | None = None) -> bool:
    """Whether a script tops from the start, under its own settings or under others."""
    script = parse_script(text, wall)
    with Simulation(wall, settings or script.settings) as simulation:
        for _ in run(simulation, script, check_settings=False):
            pass
        return simulation.frame.outcome == "topped"


def failing_heights(wall: Wall, text: str) -> list[float]:
    """The heights at which a shipped script must top, and does not."""
    settings = parse_script(text, wall).settings
    heights = heights_of(settings, (0.0,) if needs_clock(wall) else TALLER)
    return [h for h in heights if not tops(wall, text, settings.override({"body.height": h}))]


def remake_script(
    wall: Wall, text: str, report: Report = lambda _: None, settings: Settings | None = None
) -> str:
    """A script that tops a wall: the given one if it still does, or else a repaired or a new one.

    ``text`` is empty for a wall with no script yet, which is then made for ``settings``. Unless the
    wall needs a clock, the result waits and tops for climbers who are ``TALLER``, and under those
    settings too.
    Raises ``NoScriptError`` if there is none. ``report`` is told of each change.
    """
    own = settings
    settings = settings or Settings()
    try:
        settings = parse_script(text, wall).settings if text else settings
    except InputError as error:
        report(f"set aside: {error}")
        text = ""
    given = lines = lines_of(text)
    if needs_clock(wall):
        if text and tops(wall, text):
            return text
        if wall.spawn or not lines or any("t" in line for line in lines):
            return _solve_timed(wall, settings, report)
    if any("t" in line for line in lines):
        if not all("t" in line for line in lines):
            raise NoScriptError("give every line a time, or none")
        report("converted to lines that wait")
        lines = to_waiting(lines, wall, settings)
    elif (
        lines
        and not failing_heights(wall, text)
        and (own in (None, settings) or tops(wall, text, own))
    ):
        return text
    needed, spare = ((0.0,), ()) if needs_clock(wall) else (TALLER, MARGINS)
    heights = heights_of(settings, needed + spare)
    with closing(Ensemble(wall, settings, heights, strict=True, also=own)) as ensemble:
        if missing := set(heights_of(settings, needed)) - set(ensemble.start.snapshots):
            raise NoScriptError(f"a climber of {min(missing)} m cannot take the start")
        lines = _remake_waiting(wall, settings, ensemble, lines, report)
    if lines == given:
        return text
    # A script keeps its own first line, which may name a profile even if that is the default.
    named = dict(parse_script(text, wall).changes) if text else {}
    header = first_line(settings) | ({"settings": named} if named else {})
    return json_lines([header, *lines])


def _solve_timed(wall: Wall, settings: Settings, report: Report) -> str:
    if wall.spawn:
        raise NoScriptError("the solver only climbs, so a course's script must be edited by hand")
    for seed in range(TIMED_SEEDS):
        if (solution := solve(wall, settings, seed=seed)).solved:
            report("solved")
            return solution.script
    raise NoScriptError(solution.stopped_by)


def _remake_waiting(
    wall: Wall, settings: Settings, ensemble: Ensemble, lines: list[ScriptLine], report: Report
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
            if rest := _solve_from(wall, settings, ensemble, start, seed):
                report(f"solved from line {start.line_count + 2}")
                lines = lines[: start.line_count] + rest
            else:
                moves_back *= 3
    raise NoScriptError(failure or "it needed a repair in every pass")


def _solve_from(
    wall: Wall, settings: Settings, ensemble: Ensemble, start: Checkpoint, seed: int
) -> list[ScriptLine]:
    """The lines that take every climber from a checkpoint to the top; none if no way is found."""
    others = dict(start.snapshots)
    snapshot = others.pop(settings.body.height)
    with SearchSession(wall, settings, SECONDS.high, snapshot) as session:
        session.survey()
        checkpoint = Checkpoint(others, 0)
        top = session.climb_with(ensemble, checkpoint, seed, lambda s: s.stalled < PATIENCE)
    return list(top.state.script.lines) if top else []
