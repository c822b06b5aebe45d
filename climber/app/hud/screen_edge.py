"""A tint round the edge of the screen."""

from climber.render.gl.sketch import Sketch
from climber.render.materials.palette import Colour

BANDS = 4


def tint_edge(sketch: Sketch, colour: Colour, strength: float, band: float) -> None:
    """It fades inward, over bands that are each this many units across."""
    for depth in range(1, BANDS + 1) if strength > 0 else ():
        wide = depth * band
        for x, y in ((0.0, 0.0), (sketch.width - wide, sketch.height - wide)):
            sketch.box(x, 0, wide, sketch.height, colour, strength / BANDS)
            sketch.box(0, y, sketch.width, wide, colour, strength / BANDS)
