"""Pictures and animations, made in a fresh process as each kind of machine would."""

import os
import sys
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image, ImageSequence
from render.filming import NO_GL, film_without_a_display, pixels

from climber import InputError
from climber.render.camera.camera import Camera, View
from climber.render.draw_state import DrawStateBuilder
from climber.render.export import film
from climber.render.scenery.scenery import Scenery
from climber.render.software.renderer import SoftwareRenderer

NAMES = ("last.png", "run.GIF")
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="other systems always have GL")


@pytest.fixture(scope="module")
def without_gl(ladder, move, tmp_path_factory):
    folder = tmp_path_factory.mktemp("software")
    return folder, film_without_a_display(ladder, move, map(folder.joinpath, NAMES), NO_GL)


@linux_only
def test_with_no_gl_a_run_is_filmed_in_software_in_real_time(without_gl):
    folder, printed = without_gl
    assert printed == ["software", "software"]
    with Image.open(folder / "run.GIF") as gif:
        shots = [(pixels(shot), shot.info["duration"]) for shot in ImageSequence.Iterator(gif)]
    assert sum(duration for _, duration in shots) == 1000 + film.LAST_PICTURE_MS
    assert len(shots) >= 15
    assert (np.abs(shots[0][0] - shots[-1][0])[60:].sum(2) > 100).sum() > 500, "nothing moved"


@linux_only
def test_opengl_with_no_display_draws_the_same_picture(ladder, move, without_gl, tmp_path):
    printed = film_without_a_display(ladder, move, map(tmp_path.joinpath, NAMES))
    if printed[0] == "software" and not os.environ.get("CI"):
        pytest.skip("there is no EGL driver")
    assert printed == ["OpenGL", "OpenGL"]
    with Image.open(tmp_path / "last.png") as gl, Image.open(without_gl[0] / "last.png") as plain:
        difference = np.abs(pixels(gl) - pixels(plain)).max(2)
    assert difference.mean() < 4
    assert (difference > 40).mean() < 0.004


def test_the_climber_casts_a_shadow_on_the_wall(ladder, move):
    scenery, frame = Scenery.of(ladder), move[0]
    renderer, moment, sun = (
        SoftwareRenderer(scenery),
        DrawStateBuilder(ladder).build(frame),
        scenery.sun,
    )
    chest = frame.keyjoints[:2].mean(0) - (0, 0, 0.1)
    spot = chest - sun.direction * chest[1] / sun.direction[1]
    view = View(spot + np.array([0.02, -0.08, 0.0]) * 1.5, spot, 32, 32)
    shaded = pixels(renderer.picture(view, moment)).mean()
    moment.bones[:, 0, 3] += 30
    assert shaded < 0.8 * pixels(renderer.picture(view, moment)).mean()


def test_the_climber_is_in_the_middle_of_the_picture(ladder, move):
    view = Camera(ladder, move[0]).view(320, 240)
    picture = SoftwareRenderer(Scenery.of(ladder)).picture(
        view, DrawStateBuilder(ladder).build(move[0])
    )
    x, y, _ = view.project(move[0].keyjoints.mean(0))
    red, green, _ = picture.getpixel((round(x), round(240 - y)))
    assert red > 2.5 * green, "that is not the shirt"
    assert abs(x - 160) + abs(y - 120) < 30


def test_a_long_run_is_thinned_to_a_bounded_number_of_pictures(move):
    hour = [replace(move[0], tick=tick, t=tick / 60) for tick in range(0, 216_001, 10)]
    kept = film._thinned(hour)
    assert film.MOST_PICTURES * 0.9 < len(kept) <= film.MOST_PICTURES
    assert (kept[0], kept[-1]) == (hour[0], hour[-1])


def test_an_unknown_format_is_refused_and_nothing_is_written(ladder, move, tmp_path):
    with pytest.raises(InputError, match=r"\.png or \.gif"):
        film.save_film(ladder, move, tmp_path / "run.mp4")
    assert not list(tmp_path.iterdir())
