"""draw a climb's last frame as a PNG, or all of it as a GIF"""

import argparse
from collections import deque
from pathlib import Path

from climber.base.errors import InputError
from climber.base.terms import TICKS_PER_SECOND
from climber.cli.climb import Result, report, say, simulate
from climber.cli.options import add_climb, add_force, open_outputs, read_climb
from climber.sim.frame import Frame
from climber.sim.replay.recorder import Recorder
from climber.sim.scripts.playback import least_run_ticks
from climber.sim.scripts.script import Script
from climber.sim.settings import Settings
from climber.wall.catalog import wall_files
from climber.wall.model import Wall

MAX_GIF_SECONDS = 600  # every frame is held in memory until the GIF is drawn


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the command's arguments."""
    add_climb(parser)
    parser.add_argument(
        "--out", metavar="F.png|F.gif", type=Path, required=True, help="the picture to write"
    )
    add_force(parser)


def execute(options: argparse.Namespace) -> None:
    """Check everything, then simulate and draw."""
    wall, script, settings = read_climb(options)
    if options.out.suffix.lower() not in (".png", ".gif"):
        raise InputError(f"{options.out}: --out must end in .png or .gif")
    with open_outputs(options, options.script, *wall_files(wall)) as outputs:
        outputs.claim(options.out)
        result = draw_climb(wall, settings, script, options.seconds, options.out)
    report(result, options.json, out=options.out)


def draw_climb(
    wall: Wall,
    settings: Settings,
    script: Script,
    seconds: float | None,
    out: Path,
    recorder: Recorder | None = None,
) -> Result:
    """Simulate a climb, and write its picture."""
    is_gif = out.suffix.lower() == ".gif"
    frames: deque[Frame] = deque(maxlen=None if is_gif else 1)

    def check_length(ticks: int) -> None:
        if is_gif and ticks > MAX_GIF_SECONDS * TICKS_PER_SECOND:
            limit = f"the limit for a GIF is {MAX_GIF_SECONDS} s"
            raise InputError(f"{out}: too long; {limit}, so give fewer --seconds")

    def keep(frame: Frame) -> None:
        check_length(frame.tick)  # a script that waits has no known length
        frames.append(frame)

    check_length(least_run_ticks(script, seconds))
    result = simulate(wall, settings, script, seconds, keep, recorder)

    from climber.render.export.film import save_film

    say(f"Drawing {out} ...")
    say(f"Drawn with {save_film(wall, list(frames), out)}.")
    return result
