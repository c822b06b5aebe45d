"""Writes a scripted climb, or part of a replay, as a picture, a film or a motion file."""

import math
from collections import deque
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from climber.base.errors import InputError
from climber.base.files.writing import write_atomically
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
LONGEST_MOTION = {".glb": 600, ".bvh": 1800, ".mot": 1800}  # s. All the frames are held in memory.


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


def check_export(path: Path, seconds: float, speed: float) -> None:
    """Refuse a file of this length that could not be made, before any work is spent on it."""
    longest = LONGEST_FILM | LONGEST_MOTION
    if (suffix := path.suffix.lower()) not in longest:
        raise InputError(f"{path}: --out must end in .gif, .mp4 or .png, or .glb, .bvh or .mot")
    if suffix in LONGEST_MOTION and speed != 1:
        raise InputError(f"{path}: --speed is only for a film; motion keeps the climb's own time")
    if seconds / speed > longest[suffix]:
        limit = f"the limit is {longest[suffix]} s"
        raise InputError(f"{path}: too long; {limit}, so narrow it with --from and --to")
    if suffix == ".mp4":
        from climber.render.export.video import check_encoder

        check_encoder(path)


def export_take(take: Take, first: int, last: int, speed: float, path: Path) -> None:
    """Write a take's ticks from ``first`` to ``last``, or for a PNG only the last."""
    if path.suffix.lower() in LONGEST_MOTION:
        write_atomically(path, _motion(take, take.frames[first : last + 1], path.suffix.lower()))
        return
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


def _motion(take: Take, frames: list[Frame], suffix: str) -> bytes:
    from climber.lab.motion import bvh, gltf, opensim

    if suffix == ".glb":
        return gltf.glb_bytes(take.wall, frames)
    if suffix == ".bvh":
        return bvh.bvh_bytes(take.settings().body.make_model(), frames)
    return opensim.mot_bytes(frames)


def _retimed(take: Take, first: int, last: int, speed: float, stride: int) -> Iterator[Frame]:
    """The frames of a film at this speed, each with the film's tick and the climb's own time."""
    from climber.render.export.video import frame_at

    for index in range(math.ceil((last - first) / speed / stride) + 1):
        frame = frame_at(take.frames, min(first + index * stride * speed, last))
        yield replace(frame, tick=index * stride)
