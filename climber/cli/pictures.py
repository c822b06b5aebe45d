"""Writes a scripted climb, or part of a replay, as a PNG, a GIF or an MP4."""

import math
from collections import deque
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from climber.base.errors import InputError
from climber.base.terms import TICKS_PER_SECOND
from climber.cli.progress import say
from climber.cli.simulating import ClimbResult, simulate
from climber.sim.frame import Frame
from climber.sim.replay.recorder import Recorder
from climber.sim.replay.take import Take
from climber.sim.scripts.playback import least_run_ticks
from climber.sim.scripts.script import Script
from climber.sim.settings import Settings
from climber.wall.model import Wall

MAX_GIF_SECONDS = 600  # every frame is held in memory until the GIF is drawn
LONGEST_FILM = {".png": math.inf, ".gif": MAX_GIF_SECONDS, ".mp4": 7200}  # s as it is watched


def draw_climb(
    wall: Wall,
    settings: Settings,
    script: Script,
    seconds: float | None,
    out: Path,
    recorder: Recorder | None = None,
) -> ClimbResult:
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


def check_film(path: Path, seconds: float) -> None:
    """Refuse a film of this length that could not be made, before any work is spent on it."""
    if (suffix := path.suffix.lower()) not in LONGEST_FILM:
        raise InputError(f"{path}: --out must end in .gif, .mp4 or .png")
    if seconds > LONGEST_FILM[suffix]:
        limit = f"the limit is {LONGEST_FILM[suffix]} s"
        raise InputError(f"{path}: too long; {limit}, so narrow it with --from and --to")
    if suffix == ".mp4":
        from climber.render.export.video import check_encoder

        check_encoder(path)


def export_take(take: Take, first: int, last: int, speed: float, path: Path) -> None:
    """Draw a take's ticks from ``first`` to ``last``, or for a PNG only the last."""
    from climber.render.export.film import FILM_STRIDE, save_film
    from climber.render.export.video import VIDEO_RATE, save_video

    match path.suffix.lower():
        case ".png":
            save_film(take.wall, [take.frames[last]], path)
        case ".gif":
            save_film(take.wall, list(_retimed(take, first, last, speed, FILM_STRIDE)), path)
        case _:
            stride = TICKS_PER_SECOND // VIDEO_RATE
            save_video(take.wall, _retimed(take, first, last, speed, stride), path)


def _retimed(take: Take, first: int, last: int, speed: float, stride: int) -> Iterator[Frame]:
    """The frames of a film at this speed, each with the film's tick and the climb's own time."""
    from climber.render.export.video import frame_at

    for index in range(math.ceil((last - first) / speed / stride) + 1):
        frame = frame_at(take.frames, min(first + index * stride * speed, last))
        yield replace(frame, tick=index * stride)
