"""A run as a stream of pictures from the game's following camera, and as an MP4."""

import math
from collections.abc import Generator, Iterable, Sequence
from contextlib import closing
from importlib.util import find_spec
from pathlib import Path
from typing import BinaryIO

import numpy as np
from PIL import Image

from climber.base.errors import InputError, missing_extra
from climber.base.files.writing import open_atomically
from climber.render.camera.camera import Camera
from climber.render.draw_state import DrawStateBuilder
from climber.render.export.film import captioned, open_renderer
from climber.render.interpolation import blend
from climber.render.scenery.scenery import Scenery
from climber.sim.frame import Frame
from climber.wall.model import Wall

VIDEO_SIZE = (960, 720)
VIDEO_RATE = 30  # pictures a second
_ENCODING = {"crf": "20", "preset": "veryfast"}


def frame_at(frames: Sequence[Frame], tick: float) -> Frame:
    """The frame at a tick that need not be whole."""
    whole = math.floor(tick)
    if whole == tick:
        return frames[whole]
    return blend(frames[whole], frames[whole + 1], tick - whole)


def pictures(
    wall: Wall, frames: Iterable[Frame], size: tuple[int, int]
) -> Generator[tuple[Image.Image, Frame], None, None]:
    """Each frame's picture, and the frame."""
    builder = DrawStateBuilder(wall)
    camera = None
    last = None
    with closing(open_renderer(Scenery.of(wall))) as renderer:
        for frame in frames:
            camera = camera or Camera(wall, frame)
            seconds = frame.t - last.t if last else math.inf
            camera.follow_panels(last or frame, frame)
            camera.follow(frame, seconds)
            yield renderer.picture(camera.view(*size), builder.build(frame, seconds)), frame
            last = frame


def check_encoder(path: Path) -> None:
    """Refuse to write an MP4 if PyAV is not installed."""
    if find_spec("av") is None:
        raise InputError(f"{path}: write a .gif, as an MP4 {missing_extra('PyAV', 'video')}")


def save_video(wall: Wall, frames: Iterable[Frame], path: Path) -> None:
    """Write H.264, with one picture for each frame."""
    check_encoder(path)
    import av

    with open_atomically(path) as file:
        try:
            _encode(wall, frames, file)
        except av.FFmpegError as error:
            if isinstance(error.__context__, OSError):  # closing after a failed write fails too
                raise error.__context__ from None
            raise


def _encode(wall: Wall, frames: Iterable[Frame], file: BinaryIO) -> None:
    import av

    with (
        av.open(file, "w", format="mp4") as container,
        closing(pictures(wall, frames, VIDEO_SIZE)) as drawn,
    ):
        stream = container.add_stream("libx264", rate=VIDEO_RATE, options=_ENCODING)
        stream.width, stream.height = VIDEO_SIZE
        stream.pix_fmt = "yuv420p"  # the only one that every player takes
        for picture, frame in drawn:
            image = av.VideoFrame.from_ndarray(np.asarray(captioned(picture, wall, frame)))
            container.mux(stream.encode(image))
        container.mux(stream.encode())
