"""Simulates a scripted climb for a command, and prints the result."""

import json
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from climber.base.terms import LIMBS
from climber.cli.progress import announce_compiling
from climber.sim.frame import Frame
from climber.sim.replay.recorder import Recorder
from climber.sim.scripts.playback import play
from climber.sim.scripts.script import Script
from climber.sim.settings import Settings
from climber.wall.model import Wall

FORMAT = 1


@dataclass(frozen=True)
class ClimbResult:
    """How a climb ended."""

    wall: Wall
    settings: Settings
    first: Frame
    last: Frame
    events: list[dict[str, float | str]]
    wall_seconds: float  # spent stepping


def simulate(
    wall: Wall,
    settings: Settings,
    script: Script,
    seconds: float | None,
    watch: Callable[[Frame], None],
    recorder: Recorder | None = None,
) -> ClimbResult:
    """Play a script, and hand every frame to ``watch``. ``settings`` may override its own."""
    announce_compiling()
    from climber.sim.simulation import Simulation

    events: list[dict[str, float | str]] = []
    stepping = 0.0
    with Simulation(wall, settings) as simulation:
        first = simulation.frame
        if recorder:
            recorder.start(simulation)
        resumed = time.perf_counter()
        for command, frame in play(simulation, script, seconds):
            if frame.tick > first.tick:
                stepping += time.perf_counter() - resumed
                if recorder:
                    recorder.add(command)
            events += [{"t": frame.t, **event._asdict()} for event in frame.events]
            watch(frame)
            resumed = time.perf_counter()
        return ClimbResult(wall, settings, first, simulation.frame, events, stepping)


def print_result(result: ClimbResult, as_json: bool, **files: Path) -> None:
    """Print the result, and the files that were written."""
    if as_json:
        print(json.dumps(_as_object(result) | files, default=str))
    else:
        print(_as_text(result))
        for path in files.values():
            print(f"\nWrote {path}")


def outcome_text(frame: Frame) -> str:
    """A frame's outcome as part of a sentence, with whether a sentry has seen the climber."""
    return f"{frame.outcome}, seen by a sentry," if frame.seen else frame.outcome


def _as_object(result: ClimbResult) -> dict[str, object]:
    last = result.last
    return {
        "format": FORMAT,
        "wall": result.wall.name,
        "outcome": last.outcome,
        "state": last.state,
        "seen": bool(last.seen),
        "ticks": last.tick,
        "seconds": last.t,
        "wall_seconds": result.wall_seconds,
        "mass": result.settings.body.mass,
        "height_gained": float(last.com[2] - result.first.com[2]),
        "holds": dict(zip(LIMBS, last.holds, strict=True)),
        "energy": {name: float(joules) for name, joules in last.energy._asdict().items()},
        "qp_failures": last.qp_failures,
        "events": result.events,
        "settings": result.settings.flat(),
    }


def _as_text(result: ClimbResult) -> str:
    last = result.last
    drive = result.settings.drive
    before, after = result.first.energy, last.energy
    kinds = [event["kind"] for event in result.events]
    gross = after.gross_muscle_work
    on_foot = {
        "of which motor": after.motor_work,
        "jumps": after.jump_work,
        "landings": after.landing_work,
        "clings": after.cling_work,
    }
    on_foot = on_foot if any(on_foot.values()) else {}
    # Under a joule of work, or carried by the motor, the share would say nothing.
    telling = gross >= 1 and not on_foot
    share = f"{abs(after.residual) / gross:.2%} of the gross muscle work" if telling else ""
    account = [
        ("muscle work", after.muscle_work, f"net; {gross:.1f} J gross"),
        ("+ external work", after.external_work, ""),
        *((name, joules, "") for name, joules in on_foot.items()),
        ("- dissipated", after.dissipated, ""),
        ("+ residual", after.residual, share),
        ("= potential gained", after.potential - before.potential, ""),
        ("+ kinetic gained", after.kinetic - before.kinetic, ""),
    ]
    stuck = "; the script got stuck" if "stuck" in kinds else ""
    lines = [
        f"{result.wall.name}: {outcome_text(last)} after {last.t:.2f} s ({last.tick} ticks){stuck}",
        f"Height gained {last.com[2] - result.first.com[2]:z.2f} m, "
        f"grabs {kinds.count('grab')}, slips {kinds.count('slip')}",
        *(_event_line(event) for event in result.events if event["detail"]),
        "",
        "Energy account",
        *(f"  {name:>18} {joules:z10.1f} J  {note}".rstrip() for name, joules, note in account),
        "",
        f"The keyjoints spent {after.spent:.1f} J under the {drive.law} law.",
        *_metabolic_lines(after.whole_metabolic),
        f"Ticks in which a quadratic program failed: {last.qp_failures}",
    ]
    return "\n".join(lines)


def _metabolic_lines(joules: float | None) -> list[str]:
    if joules is None:
        return []
    return [f"A person would burn about {joules / 1000:.1f} kJ of metabolic energy."]


def _event_line(event: dict[str, float | str]) -> str:
    label = {"stuck": "Stuck. ", "blocked": "Blocked. "}.get(str(event["kind"]), "")
    return f"  {event['t']:.2f} s  {label}{event['detail']}"
