"""A run as a picture or an animation, with or without a display or OpenGL."""

import io
import math
from collections.abc import Iterator, Sequence
from contextlib import closing
from pathlib import Path
from typing import Protocol

import numpy as np
from PIL import Image, ImageDraw

from climber.base.errors import InputError
from climber.base.files.writing import write_atomically
from climber.base.terms import TICK
from climber.base.vectors import length
from climber.render.camera.camera import Camera
from climber.render.camera.view import View
from climber.render.draw_state import DrawState, DrawStateBuilder
from climber.render.gl.context import NoGraphicsError, open_hidden_window
from climber.render.scenery.scenery import Scenery
from climber.render.text.captions import write
from climber.sim.frame import Frame
from climber.wall.model import Wall

STILL_SIZE = (1280, 720)
FILM_SIZE = (400, 480)
COURSE_FILM_SIZE = (512, 320)
FILM_STRIDE = 4  # ticks from one picture to the next: 15 a second
MOST_PICTURES = 360  # a longer run is thinned further, which bounds time, memory and file size
LAST_PICTURE_MS = 1000  # the pause before the animation repeats
FILM_ZOOM = 1.1  # the picture is tall, so the climber can be nearer than in the game
REFRAME_AFTER = 0.5  # m that the climber moves before the camera does
REFRAME_SPEED = 1.5  # times as fast as the game's camera
AT_REST = 0.006  # m: the camera makes no smaller move
SMALLEST_CAPTION = 14  # pixels
COLOURS = 255  # one more is kept for the pixels that have not changed
PALETTE_SAMPLES = 6  # pictures from which the animation's colours are chosen


class Renderer(Protocol):
    """Anything that can draw a posed climber."""

    name: str

    def picture(self, view: View, state: DrawState) -> Image.Image:
        """Draw a state from a view."""

    def close(self) -> None:
        """Free its resources."""


def save_film(wall: Wall, frames: Sequence[Frame], path: Path) -> str:
    """Write the last frame as a ``.png``, or all in real time as a ``.gif``.

    Returns the renderer that drew it: ``OpenGL`` or ``software``.
    """
    suffix = path.suffix.lower()
    if suffix not in (".png", ".gif"):
        raise InputError(f"{path}: a picture's name must end in .png or .gif")
    if not frames:
        raise InputError(f"{path}: there are no frames to draw")
    data = io.BytesIO()
    with closing(open_renderer(Scenery.of(wall))) as renderer:
        if suffix == ".png":
            last = frames[-1]
            view = Camera(wall, last).view(*STILL_SIZE)
            picture = renderer.picture(view, DrawStateBuilder(wall).build(last))
            captioned(picture, wall, last).save(data, "PNG")
        else:
            _animate(renderer, wall, _thinned(frames), data)
    write_atomically(path, data.getvalue())
    return renderer.name


def open_renderer(scenery: Scenery) -> Renderer:
    """OpenGL off the screen where there is any, and otherwise software."""
    try:
        window = open_hidden_window()
    except NoGraphicsError:
        from climber.render.software.renderer import SoftwareRenderer

        return SoftwareRenderer(scenery)
    from climber.render.gl.offscreen import OffscreenRenderer

    return OffscreenRenderer(window, scenery)


def _thinned(frames: Sequence[Frame]) -> list[Frame]:
    """Frames evenly spaced in time, with the first and the last."""
    ticks = frames[-1].tick - frames[0].tick
    stride = max(FILM_STRIDE, math.ceil(ticks / (MOST_PICTURES - 1)))
    kept = [frames[0]]
    for frame in frames:
        # Viewers stretch a picture that lasts a single tick, so none comes just before the last.
        if frame.tick >= kept[-1].tick + stride and frame.tick < frames[-1].tick - 1:
            kept.append(frame)
    return [*kept, frames[-1]] if len(frames) > 1 else kept


def _shots(wall: Wall, frames: Sequence[Frame]) -> Iterator[tuple[View, DrawState]]:
    """The view and the draw state for each frame of a GIF."""
    camera = Camera(wall, frames[0])
    builder = DrawStateBuilder(wall)
    size = COURSE_FILM_SIZE if wall.spawn else FILM_SIZE
    camera.zoom(FILM_ZOOM)
    previous = -math.inf
    framed = frames[0]
    view = None
    for frame in frames:
        # A GIF stores only what changes, so the camera rests until the climber has moved on.
        resting = frame.state == framed.state == "climb"
        if not resting or length(frame.com - framed.com) > REFRAME_AFTER:
            framed = frame
        camera.follow(framed, (frame.t - previous) * (REFRAME_SPEED if resting else 1.0))
        latest = camera.view(*size)
        if view is None or length(latest.eye - view.eye) > AT_REST or camera.on_foot:
            view = latest
        yield view, builder.build(frame, frame.t - previous)
        previous = frame.t


def _animate(renderer: Renderer, wall: Wall, frames: Sequence[Frame], data: io.BytesIO) -> None:
    shots = list(_shots(wall, frames))
    chosen = sorted({round(at) for at in np.linspace(0, len(shots) - 1, PALETTE_SAMPLES)})
    colours = palette([captioned(renderer.picture(*shots[i]), wall, frames[i]) for i in chosen])
    pictures = (
        captioned(renderer.picture(*shot), wall, frame).quantize(
            palette=colours, dither=Image.Dither.NONE
        )
        for shot, frame in zip(shots, frames, strict=True)
    )
    # GIF counts hundredths of a second. Rounding the times, not the gaps, avoids drift.
    times = np.array([round(frame.tick * TICK * 100) * 10 for frame in frames])
    durations = [*np.diff(times).tolist(), LAST_PICTURE_MS]
    next(pictures).save(
        data,
        "GIF",
        save_all=True,
        append_images=pictures,
        duration=durations if len(frames) > 1 else LAST_PICTURE_MS,
        loop=0,
        optimize=True,
    )


def palette(samples: Sequence[Image.Image]) -> Image.Image:
    """One set of colours for a whole animation, so that nothing flickers."""
    seen = np.concatenate([np.asarray(sample).reshape(-1, 3) for sample in samples])
    # Weighted by area, the wall would take every colour from the climber. So use the square root.
    codes, areas = np.unique((seen >> 2) @ (1 << 12, 1 << 6, 1), return_counts=True)
    codes = np.repeat(codes, np.sqrt(areas).astype(int))
    colours = np.stack([codes >> 12, codes >> 6 & 63, codes & 63], 1) * 4 + 2
    return Image.fromarray(colours[None].astype(np.uint8)).quantize(COLOURS, kmeans=2)


def captioned(picture: Image.Image, wall: Wall, frame: Frame) -> Image.Image:
    """The picture, with the wall's name, the time and any outcome written on it."""
    outcome = "" if frame.outcome == "unfinished" else f"   {frame.outcome.upper()}"
    size = max(picture.height // 30, SMALLEST_CAPTION)
    text = f"{wall.name}   {frame.t:.1f} s{outcome}"
    write(
        ImageDraw.Draw(picture), (size * 0.75, size * 0.5), text, size, "white", outline="#1a1a26"
    )
    return picture
