"""Draws a solution: the wall with its moves numbered, and a list of them beside it."""

import io
import math
import textwrap
from collections import defaultdict
from contextlib import closing
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw

from climber.base.files.writing import write_atomically
from climber.base.terms import LIMBS, Array
from climber.render.camera.view import FIELD_OF_VIEW, View
from climber.render.draw_state import DrawStateBuilder
from climber.render.export.film import open_renderer
from climber.render.materials.palette import LIMB_COLOURS
from climber.render.scenery.scenery import Scenery
from climber.render.text.captions import text_width, write
from climber.solver.solving import Solution
from climber.wall.hold_names import grid_labels
from climber.wall.model import Wall

SIZE = (760, 1000)  # pixels, of the wall's picture
COLUMN = 470
LINE = 24
FONT_SIZE = 16
MARGIN = 24
PADDING = 0.55  # m round the route
LOWEST_EYE = 0.8  # m
GHOSTS = 2
RADIUS = 12  # pixels, of a number's disc
LABEL_RADIUS = 10  # and of a board's letter's or number's
PAPER, INK = "#f7f5f0", "#1a1a26"


def save_solution_picture(wall: Wall, solution: Solution, path: Path) -> None:
    """Write a PNG of the wall with a solution's moves numbered and listed."""
    labels = grid_labels(wall)
    view = _view(solution, [point for _, point in labels])
    frames = solution.frames
    ghosts = [frames[round(at)] for at in np.linspace(0, len(frames) - 1, GHOSTS + 1)[1:] if at]
    with closing(open_renderer(Scenery.of(wall))) as renderer:
        picture = renderer.picture(
            view, DrawStateBuilder(wall).build(frames[0], ghosts=tuple(ghosts))
        )
    rows = (SIZE[1] - 2 * MARGIN) // LINE - 4
    columns = max(1, math.ceil(len(solution.moves) / rows))
    widest = max((text_width(move.words, FONT_SIZE) for move in solution.moves), default=0)
    pitch = max(COLUMN, round(widest) + 3 * RADIUS + 2 * MARGIN)
    page = Image.new("RGB", (SIZE[0] + columns * pitch, SIZE[1]), PAPER)
    page.paste(picture)
    pen = ImageDraw.Draw(page)
    for text, point in labels:
        x, y, _ = view.pixel(point)
        pen.circle((x, SIZE[1] - y), LABEL_RADIUS, INK)
        write(pen, (x, SIZE[1] - y), text, RADIUS, PAPER, "mm")
    left = SIZE[0] + MARGIN
    title = wall.name if solution.solved else f"{wall.name}: no way found"
    write(pen, (left, MARGIN), title, LINE, INK)
    for i, text in enumerate(textwrap.wrap(solution.stopped_by, 50 * columns)[:3]):
        write(pen, (left, MARGIN + (1.3 + 0.8 * i) * LINE), text, FONT_SIZE, INK)
    badge_counts: dict[tuple[float, float], int] = defaultdict(int)
    for number, move in enumerate(solution.moves, start=1):
        column, row = divmod(number - 1, rows)
        start = left + column * pitch
        down = MARGIN + (row + 4) * LINE
        _badge(pen, start + RADIUS, down, number, move.limb)
        write(pen, (start + 3 * RADIUS, down), move.words, FONT_SIZE, INK, "lm")
        x, y, _ = view.pixel(np.array(move.point))
        place = next((p for p in badge_counts if math.dist(p, (x, y)) < 3 * RADIUS), (x, y))
        badge_counts[place] += 1  # the numbers of one hold stand in a row beside it
        _badge(
            pen,
            place[0] + 2 * RADIUS * (badge_counts[place] + 0.3),
            SIZE[1] - place[1],
            number,
            move.limb,
        )
    data = io.BytesIO()
    page.save(data, "PNG")
    write_atomically(path, data.getvalue())


def _badge(pen: ImageDraw.ImageDraw, x: float, y: float, number: int, limb: str) -> None:
    """Draw a move's number in its limb's colour, on a disc for a hand or a square for a foot."""
    red, green, blue = (round(255 * part) for part in LIMB_COLOURS[LIMBS.index(limb)][:3])
    hand = limb.endswith("hand")
    half = RADIUS - 1
    box = (x - half, y - half, x + half, y + half)
    pen.rounded_rectangle(box, half if hand else 3, (red, green, blue), "white")
    write(pen, (x, y), str(number), RADIUS + (number < 100), INK, "mm")


def _view(solution: Solution, labels: list[Array]) -> View:
    """A view from in front of the route, far enough back to take in all of it and the labels."""
    points = np.vstack([solution.frames[0].tips, *(move.point for move in solution.moves), *labels])
    focus = (points.min(axis=0) + points.max(axis=0)) / 2
    out = np.mean([frame.face[2] for frame in solution.frames], axis=0) * (1, 1, 0.5)
    out = out / length if (length := np.linalg.norm(out)) > 0.1 else solution.frames[0].face[2]
    axes = View(focus + out, focus, *SIZE).axes
    right, up, ahead = np.abs((points - focus) @ axes.T).max(axis=0) + PADDING
    eye = focus + out * (
        max(right, up * SIZE[0] / SIZE[1]) / math.tan(FIELD_OF_VIEW / 2) + ahead / 2
    )
    eye[2] = max(eye[2], LOWEST_EYE)
    return View(eye, focus, *SIZE)
