"""The cases side by side, as one animation in real time."""

import bisect
import io
import math
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, closing
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw

from climber.base.files.writing import write_atomically
from climber.base.terms import TICK
from climber.lab.comparison.case import Case
from climber.lab.plot_style import COLOURS
from climber.render.camera.camera import Camera, View
from climber.render.draw_state import DrawState, DrawStateBuilder
from climber.render.export.film import (
    LAST_PICTURE_MS,
    PALETTE_SAMPLES,
    Renderer,
    open_renderer,
    palette,
)
from climber.render.scenery.scenery import Scenery
from climber.render.text.captions import text_width, write
from climber.sim.frame import Frame
from climber.wall.parts.variations import Variation

SIZE = (240, 360)  # of one case's picture
BANNER = 24  # pixels, above it
GAP = 2
MOST_ACROSS = 6
ZOOM = 1.75
ORBIT = math.radians(22)  # further round than in the game, to show the trunk's tilt
LOOK_LOWER = 0.3  # m: here the feet matter as much as the next holds
REFRAME_AFTER = 0.6  # m that the climber moves before the camera does
RING, DOT = 6, 2.5  # pixels: the radii that mark a target and a keyjoint
SHOVE_TICKS = 30  # for which the caption shows a shove
OUTLINE = (26, 26, 38)

_Shot = tuple[Frame, View, DrawState]


def film_cases(cases: list[Case], path: Path) -> None:
    """Write the GIF. A case that ends before the others stays on its last picture."""
    ticks = [frame.tick for frame in max(cases, key=lambda case: case.trajectory.last.tick).frames]
    shots = list(zip(*(_shots(case, ticks) for case in cases), strict=True))
    chosen = sorted({round(at) for at in np.linspace(0, len(ticks) - 1, PALETTE_SAMPLES)})
    data = io.BytesIO()
    with ExitStack() as stack:
        walls = {case.wall.variation: case.wall for case in cases}
        renderers = {
            variation: stack.enter_context(closing(open_renderer(Scenery.of(wall))))
            for variation, wall in walls.items()
        }
        samples = {i: _sheet(renderers, cases, shots[i]) for i in chosen}
        colours = palette(list(samples.values()))
        sheets = (samples.get(i) or _sheet(renderers, cases, at) for i, at in enumerate(shots))
        pictures = (sheet.quantize(palette=colours, dither=Image.Dither.NONE) for sheet in sheets)
        # GIF counts hundredths of a second. Rounding the times, not the gaps, avoids drift.
        gaps = np.diff([round(tick * TICK * 100) * 10 for tick in ticks]).tolist()
        next(pictures).save(
            data,
            "GIF",
            save_all=True,
            append_images=pictures,
            duration=[*gaps, LAST_PICTURE_MS] if gaps else LAST_PICTURE_MS,
            loop=0,
            optimize=True,
        )
    write_atomically(path, data.getvalue())


def _shots(case: Case, ticks: list[int]) -> Iterator[_Shot]:
    """The frame, the camera's view and the draw state of a case at each of these ticks."""
    framed = case.frames[0]
    previous = -math.inf
    camera = Camera(case.wall, framed)
    animator = DrawStateBuilder(case.wall)
    if not case.wall.spawn:
        camera.zoom(ZOOM)
        camera.orbit(ORBIT, 0)
    for tick in ticks:
        later = bisect.bisect_left(case.frames, tick, key=lambda frame: frame.tick)
        frame = case.frames[min(later, len(case.frames) - 1)]
        # A camera that followed closely would hide the very sag that is being compared.
        if math.dist(frame.com, framed.com) > REFRAME_AFTER or frame.state != "climb":
            framed = frame
        camera.follow(framed, tick * TICK - previous)
        view = camera.view(*SIZE)
        view = View(view.eye, view.focus - np.array([0.0, 0.0, LOOK_LOWER]), *SIZE)
        yield frame, view, animator.build(frame, tick * TICK - previous)
        previous = tick * TICK


def _sheet(
    renderers: Mapping[Variation, Renderer], cases: list[Case], shots: tuple[_Shot, ...]
) -> Image.Image:
    """One picture of the film: every case at one moment, each under its banner."""
    down = math.ceil(len(cases) / MOST_ACROSS)
    across = math.ceil(len(cases) / down)
    width = SIZE[0] + GAP
    height = SIZE[1] + BANNER
    sheet = Image.new("RGB", (across * width - GAP, down * height), "white")
    for number, (case, (frame, view, moment)) in enumerate(zip(cases, shots, strict=True)):
        picture = _annotated(
            renderers[case.wall.variation].picture(view, moment), case, frame, view
        )
        left, top = number % across * width, number // across * height
        sheet.paste(_banner(case.label, COLOURS[number]), (left, top))
        sheet.paste(picture, (left, top + BANNER))
    return sheet


def _banner(label: str, colour: str) -> Image.Image:
    banner = Image.new("RGB", (SIZE[0], BANNER), colour)
    size = BANNER * 2 // 3
    size = min(size, int(size * 0.95 * SIZE[0] / max(text_width(label, size), 1)))
    middle = SIZE[0] / 2, BANNER / 2
    write(ImageDraw.Draw(banner), middle, label, max(size, BANNER // 3), "white", "mm")
    return banner


def _annotated(picture: Image.Image, case: Case, frame: Frame, view: View) -> Image.Image:
    """Draw a ring at each target, a dot at each keyjoint, the time, and any shove or outcome."""
    pen = ImageDraw.Draw(picture)
    if frame.state == "climb":
        for points, radius, fill in ((frame.targets, RING, None), (frame.keyjoints, DOT, "white")):
            for x, up, _ in view.project(points):
                y = SIZE[1] - up
                box = (x - radius, y - radius, x + radius, y + radius)
                pen.ellipse(box, fill, OUTLINE if fill else "white", 1 if fill else 2)
    recent = map(case.trajectory.commands.get, range(frame.tick - SHOVE_TICKS, frame.tick))
    news = "shove" if any(command and any(command.push) for command in recent) else ""
    text = f"{frame.t:.1f} s   {(news if frame.outcome == 'unfinished' else frame.outcome).upper()}"
    write(pen, (8, SIZE[1] - 8), text, 14, "white", "ls", OUTLINE)
    return picture
