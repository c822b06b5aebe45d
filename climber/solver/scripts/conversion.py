"""Reads a script's lines as data, and turns timed ones into lines that wait."""

import json
from collections.abc import Sequence

from climber.base.terms import TICKS_PER_SECOND
from climber.sim.settings import Settings
from climber.sim.simulation import Simulation
from climber.solver.scripts.writer import ScriptLine, ScriptWriter
from climber.wall.model import Wall


def lines_of(text: str) -> list[ScriptLine]:
    """The lines of a valid script, without its comments and the line that gives its format."""
    rows = (row.strip().removesuffix(",") for row in text.splitlines())
    lines = (json.loads(row) for row in rows if row.startswith("{"))
    return [line for line in lines if "format" not in line]


def to_waiting(lines: Sequence[ScriptLine], wall: Wall, settings: Settings) -> list[ScriptLine]:
    """Timed lines as waiting ones, which act at the same ticks under these settings."""
    writer = ScriptWriter(wall, 0)
    with Simulation(wall, settings) as simulation:
        for line in sorted(lines, key=lambda line: line["t"]):
            while simulation.frame.tick < round(line["t"] * TICKS_PER_SECOND):
                writer.watch(simulation.step(writer.take_command()))
            writer.add(**{key: value for key, value in line.items() if key != "t"})
    return list(writer.lines)
