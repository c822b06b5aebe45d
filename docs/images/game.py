"""Makes game.gif, beside this file, from the shipped scripts and the game's own renderer."""

import io
import math
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageDraw

from climber import Command, Simulation, load_script, load_wall, run
from climber.base.files.writing import write_atomically
from climber.base.terms import LIMBS, TICK
from climber.render.camera.camera import Camera
from climber.render.camera.view import View
from climber.render.draw_state import DrawStateBuilder
from climber.render.export.film import open_renderer, palette
from climber.render.scenery.scenery import Scenery
from climber.render.text.captions import write
from climber.wall.catalog import script_beside

SIZE = (768, 432)
STRIDE = 3  # ticks from one picture to the next
# An ordered dither hides the sky's bands, and is the same in every picture.
BAYER = np.array([(0, 8, 2, 10), (12, 4, 14, 6), (3, 11, 1, 9), (15, 7, 13, 5)]) / 3 - 2.5


class Scene(NamedTuple):
    """The camera stands still through each, as a GIF stores only what changes."""

    wall: str
    caption: str
    start: float  # s into the script
    end: float
    orbit: tuple[float, float]  # radians
    zoom: float
    ghost: float = 0.0  # s that one is ahead
    let_go: float = math.inf  # s


SCENES = (
    Scene("overhang", "Turn a hip in", 4.3, 8.6, (0.45, 0.0), 1.25),
    Scene("dyno", "Jump for it", 0.3, 2.4, (-1.2, 0.0), 1.0),
    Scene("cave", "Race a ghost", 1.5, 4.5, (0.6, 0.05), 1.0, ghost=4.0),
    Scene("spire", "Trust the rope", 51.7, 54.5, (0.5, 0.3), 0.52, let_go=52.5),
    Scene("wallrun", "Take to the rooftops", 1.9, 3.3, (0.0, 0.0), 1.0),
)


def frames_of(scene, wall):
    """From the start of the script."""
    with Simulation(wall) as simulation:
        script = load_script(script_beside(wall), wall)
        frames = list(run(simulation, script, min(scene.end + scene.ghost, scene.let_go)))
        while frames[-1].t < scene.end:
            frames.append(simulation.step(Command(release=LIMBS)))
    return frames


def view_of(scene, wall, shown):
    """From where the game's camera would see the middle of the scene."""
    if wall.spawn:
        focus = np.mean([frame.com for frame in shown], axis=0)
        return View(shown[-1].com + np.array([-2.0, 1.5, 1.4]), focus, *SIZE)
    heights = np.array([frame.com[2] for frame in shown])
    middle = shown[np.abs(heights - (heights.min() + heights.max()) / 2).argmin()]
    camera = Camera(wall, middle)
    camera.orbit(*scene.orbit)
    camera.zoom(scene.zoom)
    camera.follow(middle, math.inf)
    return camera.view(*SIZE)


def pictures_of(scene):
    """In one palette."""
    wall = load_wall(scene.wall)
    frames = frames_of(scene, wall)
    builder = DrawStateBuilder(wall)
    first, last, ahead = (round(t / TICK) for t in (scene.start, scene.end, scene.ghost))
    view = view_of(scene, wall, frames[first:last])
    pictures = []
    dither = np.tile(BAYER, (SIZE[1] // 4, SIZE[0] // 4))[..., None]
    with closing(open_renderer(Scenery.of(wall))) as renderer:
        for tick in range(0, last, STRIDE):
            ghosts = [frames[tick + ahead]] if ahead else []
            state = builder.build(frames[tick], STRIDE * TICK, ghosts)
            if tick < first:
                continue
            dithered = np.asarray(renderer.picture(view, state)) + dither
            pictures.append(picture := Image.fromarray(dithered.clip(0, 255).astype(np.uint8)))
            pen = ImageDraw.Draw(picture)
            write(pen, (22, SIZE[1] - 50), scene.caption, 26, "white", outline="#1a1a26")
    colours = palette(pictures[::12])
    return [picture.quantize(palette=colours, dither=Image.Dither.NONE) for picture in pictures]


if __name__ == "__main__":
    opening, *rest = (picture for scene in SCENES for picture in pictures_of(scene))
    data = io.BytesIO()
    milliseconds = round(1000 * STRIDE * TICK)
    opening.save(
        data, "GIF", save_all=True, append_images=rest, duration=milliseconds, loop=0, optimize=True
    )
    write_atomically(Path(__file__).with_suffix(".gif"), data.getvalue())
