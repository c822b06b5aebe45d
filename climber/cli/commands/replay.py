"""watch a replay, export it, check it, or play its commands under other settings"""

import argparse
import json
import shutil
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from climber.base.errors import InputError
from climber.base.files.writing import open_atomically
from climber.base.terms import TICK, TICKS_PER_SECOND
from climber.base.values import Number, checked
from climber.cli.options import (
    add_force,
    add_settings,
    named_paths,
    open_outputs,
    read_changes,
    urdf_path,
)
from climber.cli.pictures import check_export, export_take
from climber.cli.progress import announce_compiling, say
from climber.cli.simulating import outcome_text
from climber.levels.medals import joules
from climber.sim.first_release import changed_first_settings
from climber.sim.replay.reader import Replay, load_replay
from climber.sim.replay.recorder import Recorder, environment
from climber.sim.replay.rerun import Difference, rerun, verify
from climber.sim.replay.take import Take
from climber.sim.settings import Settings

FORMAT = 1
DIFFERS = 1  # the exit status, as of cmp
SPEED = Number(0.02, 8)
TIME = Number(0, 1e6, "s")
MOST_LISTED = 20  # takes, in the text


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the command's arguments."""
    add = parser.add_argument
    add("replay", metavar="F", type=Path, help="a file from 'run --record' or 'play --record'")
    add("--verify", action="store_true", help="simulate it again; exit 1 if a tick differs")
    add("--out", metavar="F", type=Path, help="export a take: .gif, .mp4, .png, .glb, .bvh or .mot")
    add("--take", metavar="N", help="from 1; by default the first, or for --out the longest")
    add("--from", metavar="S", dest="start", help="start at this time in the take")
    add("--to", metavar="S", dest="end", help="end --out at this time")
    add("--speed", metavar="X", default="1", help="0.25 is slow motion")
    add("--record", metavar="F", type=Path, help="simulate it again, into a new replay")
    add_force(parser)
    add_settings(parser)


def execute(options: argparse.Namespace) -> None:
    """Check everything, simulate if asked, then export or show, and tell what is in it."""
    changes = read_changes(options)  # first, as it brings in the laws that the replay may name
    changed = bool(options.set or options.config or options.preset != "default")
    if options.verify and (changed or options.record):
        raise InputError("--verify keeps the recorded settings; leave out --set and --record")
    if options.end is not None and not options.out:
        raise InputError("--to is for --out")
    speed = checked("--speed", SPEED, options.speed)
    recorded = replay = load_replay(options.replay)
    take, first, last = _chosen(options, replay)
    if options.out:
        check_export(options.out, (last - first) * TICK, speed)
    files = named_paths(options, "record", "out")

    difference = None
    with open_outputs(options, options.replay, urdf_path(changes.get("body.model"))) as outputs:
        outputs.claim(*files.values())
        if replay.warning:
            say(f"Warning: {replay.warning}.")
        if options.verify:
            announce_compiling()
            difference = verify(replay)
        elif changed or options.record:
            replay = _simulated_again(replay, changes, options.record)
        if options.out:
            say(f"Exporting take {take + 1} to {options.out} ...")
            export_take(replay.takes[take], first, last, speed, options.out)

    if options.json:
        print(
            json.dumps(
                _as_object(recorded, replay, options.verify, difference) | files, default=str
            )
        )
    else:
        print(_as_text(recorded, replay), flush=True)
        if options.verify:
            print(_verdict(replay, difference))
        for path in files.values():
            print(f"Wrote {path}")
    if difference:
        raise SystemExit(DIFFERS)
    if not (files or options.verify or options.json):
        _watch(replay, take, first, speed)


def _chosen(options: argparse.Namespace, replay: Replay) -> tuple[int, int, int]:
    """The take that the options choose, counted from 0, and its first and last tick."""
    lengths = [len(take.frames) for take in replay.takes]
    take = lengths.index(max(lengths)) if options.out else 0
    if options.take is not None:
        take = checked("--take", Number(1, len(lengths)).whole, options.take) - 1
    first, last = 0, lengths[take] - 1
    if options.end is not None:
        last = min(round(checked("--to", TIME, options.end) * TICKS_PER_SECOND), last)
    if options.start is not None:
        first = round(checked("--from", TIME, options.start) * TICKS_PER_SECOND)
    if first > last:
        raise InputError(f"--from: {options.start} s is after the end, at {last * TICK:.2f} s")
    return take, first, last


def _simulated_again(replay: Replay, changes: dict[str, object], out: Path | None) -> Replay:
    announce_compiling()
    say("Simulating the same commands again ...")
    change = changed_first_settings if replay.takes[0].is_from_first_release else Settings.override
    with TemporaryDirectory(prefix="climber-", ignore_cleanup_errors=True) as folder:
        with Recorder(Path(folder, "again")) as recorder:
            rerun(replay, lambda settings: change(settings, changes), recorder)
        again = load_replay(recorder.path)
        if out:
            with recorder.path.open("rb") as source, open_atomically(out) as file:
                shutil.copyfileobj(source, file)
    return replace(again, source=f"{replay.source}, simulated again", warning=replay.warning)


def _watch(replay: Replay, take: int, tick: int, speed: float) -> None:
    from climber.app.replay.launch import open_viewer
    from climber.app.window.display import NoDisplayError

    try:
        with open_viewer(replay, take, tick, speed) as viewer:
            viewer.run()
    except NoDisplayError as error:
        say(f"No display, so no window; --out F.gif needs none. {error}")


def _as_object(
    recorded: Replay, replay: Replay, was_verified: bool, difference: Difference | None
) -> dict[str, object]:
    takes = [
        {
            "wall": take.wall.name,
            "outcome": (last := take.ending).outcome,
            "recorded_outcome": original.ending.outcome,
            "seen": last.seen,
            "stuck": _stuck(take),
            "ticks": last.tick,
            "seconds": last.t,
            "energy": last.energy._asdict(),
            "settings": take.settings().flat(),
        }
        for take, original in zip(replay.takes, recorded.takes, strict=False)
    ]
    found = {"format": FORMAT, "takes": takes, "ticks": _ticks(replay)}
    found |= {"made_with": recorded.made_with, "warning": recorded.warning or None}
    if was_verified:
        found |= {"verified": not difference, "difference": difference and difference._asdict()}
    return found


def _as_text(recorded: Replay, replay: Replay) -> str:
    lines = []
    for index, take in enumerate(replay.takes[:MOST_LISTED]):
        line = f"Take {index + 1}  {take.wall.name}, {take.frames[-1].t:.2f} s: {_ending(take)}"
        if (model := take.settings().body.model) != Settings().body.model:
            line += f", on the body {Path(model).name}"
        if replay is not recorded:
            line += f" (as recorded: {_ending(recorded.takes[index])})"
        lines.append(line)
        if stuck := _stuck(take):
            lines.append(f"  The script got stuck at {stuck['t']:.2f} s. {stuck['detail']}")
    if (more := len(replay.takes) - MOST_LISTED) > 0:
        lines.append(f"and {more} more, which --json lists")
    return "\n".join(lines)


def _stuck(take: Take) -> dict[str, object] | None:
    """The event with which the take's script stopped, and its time, if there is one."""
    for tick, event in take.events:
        if event.kind == "stuck":
            return {"t": tick / TICKS_PER_SECOND, **event._asdict()}
    return None


def _ending(take: Take) -> str:
    """A take's outcome, its time, its score in joules and its spending, as a phrase."""
    last = take.frames[-1]
    ticks = [tick for tick, event in take.events if event.kind == last.outcome]
    when = f" at {ticks[0] * TICK:.2f} s" if ticks else ""
    costs = f"{joules(last):,.0f} J of work and {last.energy.spent:,.0f} J spent by the keyjoints"
    return f"{outcome_text(last)}{when} with {costs}"


def _verdict(replay: Replay, difference: Difference | None) -> str:
    if difference is None:
        return f"Verified: all {_ticks(replay)} ticks are the same, bit for bit."
    take, tick, distance = difference
    gap = f"{distance:.2g} m from its recorded pose" if distance else "in its recorded pose"
    lines = [
        f"Differs: first at tick {tick} ({tick * TICK:.2f} s) of take {take}, with the body {gap}."
    ]
    for name, here in environment().items():
        if (there := replay.made_with.get(name, here)) != here:
            lines.append(f"It was recorded with {name} {there}, and this is {here}.")
    return "\n".join(lines)


def _ticks(replay: Replay) -> int:
    return sum(len(take.frames) - 1 for take in replay.takes)
