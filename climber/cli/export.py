"""A stretch of a replay as a picture, a GIF or an MP4."""

import math
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from climber.base.errors import InputError
from climber.base.terms import TICKS_PER_SECOND
from climber.cli.render import MAX_GIF_SECONDS
from climber.sim.frame import Frame
from climber.sim.replay.take import Take

LONGEST = {".png": math.inf, ".gif": MAX_GIF_SECONDS, ".mp4": 7200}  # s as it is watched


def check_film(path: Path, seconds: float) -> None:
    """Refuse a film of this length that could not be made, before any work is spent on it."""
    if (suffix := path.suffix.lower()) not in LONGEST:
        raise InputError(f"{path}: --out must end in .gif, .mp4 or .png")
    if seconds > LONGEST[suffix]:
        raise InputError(
            f"{path}: too long; the limit is {LONGEST[suffix]} s, so narrow it with --from and --to"
        )
    if suffix == ".mp4":
        from climber.render.export.video import check_encoder

        check_encoder(path)


def export(take: Take, first: int, last: int, speed: float, path: Path) -> None:
    """Draw the ticks from first to last, or for a PNG the last."""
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
    """A frame for each stride of the film's ticks, with that tick and the climb's own time."""
    from climber.render.export.video import frame_at

    for index in range(math.ceil((last - first) / speed / stride) + 1):
        frame = frame_at(take.frames, min(first + index * stride * speed, last))
        yield replace(frame, tick=index * stride)
