"""A photo of a wall, as a phone would take it from one side."""

import numpy as np
from PIL import Image, ImageDraw

SIZE = (900, 1200)
RED, BLUE = (220, 30, 30), (30, 60, 220)
MARKS = {RED: (-0.7, 2.6), BLUE: (0.9, 0.8)}  # right and up, on the editor's first panel
CORNERS = ((-1.5, 0), (1.5, 0), (1.5, 3.6), (-1.5, 3.6))
ORIENTATION, TURNED_CLOCKWISE = 0x0112, 6  # EXIF's


def in_photo(right, up):
    """Where a pinhole camera sees a place on the panel, as shares of the upright picture."""
    turn = np.radians(30)
    depth = 5 + right * np.sin(turn) + 0.2 * up
    return 0.52 + 1.3 * right * np.cos(turn) / depth, 0.5 - (up - 1.7) / depth


def take_photo(path):
    """Write it as a phone does: lying on its side, with a tag that says so."""
    picture = Image.new("RGB", SIZE, (90, 90, 85))

    def fill(points, colour):
        pixels = [tuple(np.multiply(in_photo(*point), SIZE)) for point in points]
        ImageDraw.Draw(picture).polygon(pixels, colour)

    fill(CORNERS, (205, 170, 120))
    for colour, place in MARKS.items():
        fill(place + 0.06 * np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]), colour)
    exif = Image.Exif()
    exif[ORIENTATION] = TURNED_CLOCKWISE
    path.parent.mkdir(parents=True, exist_ok=True)
    picture.transpose(Image.Transpose.ROTATE_90).save(path, exif=exif)
    return path
