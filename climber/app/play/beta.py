"""A way up a wall for one body, as a replay with each move in words. It is kept in the cache."""

import hashlib
import json
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from climber.app.play.recording import MemoryRecorder
from climber.app.saves.best_take import best_take
from climber.app.saves.saved_file import parse_json_object, read_saved, save
from climber.base.errors import InputError
from climber.base.terms import TICKS_PER_SECOND
from climber.base.version import __version__
from climber.sim.replay.take import Take
from climber.sim.scripts.playback import play
from climber.sim.scripts.reader import load_script, parse_script
from climber.sim.scripts.script import Script
from climber.sim.settings import Settings
from climber.sim.simulation import Simulation
from climber.solver.grading.reference import grading_settings
from climber.wall.catalog import script_beside
from climber.wall.model import Wall

FORMAT = 1
DESCRIBED_TICKS = 3 * 60 * TICKS_PER_SECOND  # whose frames are held at once, to name the moves


class Beta(NamedTuple):
    take: Take
    moves: list[tuple[int, str]]  # the tick at which each sets out, and its words


def beta_path(cache: Path, key: str, settings: Settings) -> Path:
    """The replay's file. The moves are beside it."""
    body = hashlib.sha256(repr(settings.changes()).encode()).hexdigest()[:12]
    return cache / f"beta-{__version__}-{key}-{body}.replay"


def cached_beta(path: Path) -> Beta | None:
    """None if it has not been found yet, or if its files are damaged."""
    with suppress(InputError, KeyError, TypeError, ValueError):
        moves = read_saved(path.with_suffix(".json"), _parse_moves, None)
        return None if moves is None else Beta(best_take(path), moves)
    return None


def record_beta(wall: Wall, settings: Settings, path: Path, *, stronger: bool) -> None:
    """Write the climb of the script beside a wall or, if that does not top it, the solver's.

    With ``stronger``, the climber keeps their size and has the elite profile's strength.
    """
    from climber.solver import solve

    if wall.mountain:
        raise InputError("A mountain is too long for that. On it, a hint shows the next move.")
    if stronger:
        settings = grading_settings(settings)
    elif source := script_beside(wall):
        with suppress(InputError):  # such as for a hold that has been deleted since
            if _record(wall, settings, load_script(source, wall), path):
                return
    solution = solve(wall, settings, other_heights=False)
    if not (solution.solved and _record(wall, settings, parse_script(solution.script, wall), path)):
        raise InputError(solution.stopped_by or "Its way did not go a second time.")


def _record(wall: Wall, settings: Settings, script: Script, path: Path) -> bool:
    """Write a script's run if it tops, and return whether it does."""
    from climber.solver.move_descriptions import describe_moves

    steps = []
    with Simulation(wall, settings) as simulation:
        recorder = MemoryRecorder(simulation)
        for step in play(simulation, script):
            if step.frame.tick:
                recorder.add(step.command)
            if step.frame.tick < DESCRIBED_TICKS:
                steps.append(step)
        if simulation.frame.outcome != "topped":
            return False
        save(path, recorder.replay())
    described = () if wall.spawn else describe_moves(steps, wall)
    moves = sorted((round(move.t * TICKS_PER_SECOND), move.words) for move in described)
    save(path.with_suffix(".json"), json.dumps({"format": FORMAT, "moves": moves}).encode())
    return True


def _parse_moves(text: str, source: str) -> list[tuple[int, str]]:
    moves = parse_json_object(text, source, "list of moves", FORMAT)["moves"]
    return [(int(tick), str(words)) for tick, words in moves]
