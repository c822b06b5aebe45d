"""Blocks, sentries and the goal, as both renderers draw them."""

import math
import os
import pickle
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from courses import Course, box
from render.filming import pixels

from climber.render.camera.camera import Camera, View
from climber.render.characters.sentry import sentry_bones
from climber.render.draw_state import DrawStateBuilder
from climber.render.effects.sentry_cones import SentryCones
from climber.render.scenery.blocks import block_meshes
from climber.render.scenery.scenery import Scenery
from climber.render.software.renderer import SoftwareRenderer
from climber.wall.model import Wall
from climber.wall.parts.panels import Panel
from climber.wall.queries.geometry import WallGeometry
from climber.wall.sentry import Sentry

# Draws each shot in turn with one renderer, and then the last at every quality.
DRAW = """
import pickle, sys
from climber.render.export.film import Scenery, open_renderer
from climber.render.quality import LEVELS
wall, shots = pickle.load(sys.stdin.buffer)
renderer = open_renderer(Scenery.of(wall))
pictures = [renderer.picture(*shot) for shot in shots]
for quality in LEVELS if renderer.name == "OpenGL" else ():
    renderer._scene.quality = quality
    pictures.append(renderer.picture(*shots[-1]))
pickle.dump((renderer.name, pictures), sys.stdout.buffer)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="other systems need a display for GL")
def test_opengl_draws_a_course_as_software_does_all_along_it_and_at_any_quality(course):
    wall, frames = course("rooftops")
    cover = next(frame for frame in frames if frame.state == "cover")
    shots = [
        (Camera(wall, frame).view(480, 270), DrawStateBuilder(wall).build(frame))
        for frame in (frames[0], frames[20], frames[-90], frames[cover.tick + 150])
    ]
    done = subprocess.run(
        [sys.executable, "-c", DRAW],
        input=pickle.dumps((wall, shots)),
        env=os.environ | {"DISPLAY": "", "PYTHONPATH": str(Path(__file__).parents[2])},
        capture_output=True,
    )
    assert done.returncode == 0, done.stderr.decode()
    name, pictures = pickle.loads(done.stdout)
    if name != "OpenGL" and not os.environ.get("CI"):
        pytest.skip("there is no EGL driver")
    software = SoftwareRenderer(Scenery.of(wall))
    for shot, picture in zip(shots, pictures, strict=False):
        difference = np.abs(pixels(picture) - pixels(software.picture(*shot))).max(2)
        assert difference.mean() < 6
        assert (difference > 40).mean() < 0.012
    best, *others = map(pixels, pictures[len(shots) :])
    assert len(others) == 4
    assert all(0 < np.abs(picture - best).mean() < 14 for picture in others)


def test_shadows_round_the_climber_are_fine_and_steady_at_the_far_end_of_a_course(course):
    wall, frames = course("rooftops")
    sun, frame = Scenery.of(wall).sun, frames[-1]
    near = sun.near(frame.com, 1024, None)
    assert sun.span / 2048 > 0.03 > near.span / 1024
    assert near.to_shadow_map(frame.com)[:2] == pytest.approx(0.5, abs=0.01)
    assert sun.near(frame.com + 1, 1024, near) is near
    shift = (
        sun.near(frame.com + 5, 1024, near).to_shadow_map(frame.com) - near.to_shadow_map(frame.com)
    ) * 1024
    assert shift == pytest.approx(np.round(shift)), "the shadows' edges would crawl"


@pytest.mark.parametrize("size", [(1, 1, 1), (9, 14, 20), (4, 0.3, 2.5), (5, 5, 0.02)])
@pytest.mark.parametrize("tags", [(), ("cover",), ("cling", "cover")])
def test_a_dressed_block_covers_its_box_once_and_faces_outward(size, tags):
    block = replace(Panel.block("b", (3, 4, 5), size, 37, 10), tags=tags)
    area = 0.0
    for _, mesh in block_meshes(block, 0):
        local = (mesh.positions - block.centre) @ block.axes.T
        assert (np.abs(local) - block.extent / 2).max(1) == pytest.approx(0, abs=1e-9)
        assert ((mesh.positions - block.centre) * mesh.normals).sum(1).min() > 0
        a, b, c = mesh.positions[mesh.triangles.T]
        area += np.linalg.norm(np.cross(b - a, c - a), axis=1).sum() / 2
    assert area == pytest.approx(2 * np.dot(size, np.roll(size, 1)))


def test_cover_and_cling_walls_differ_in_pattern_with_no_colour():
    patterns = []
    for tags in ((), ("cover",), ("cling",)):
        yard = Course(box((-2, 2), (3, 3.5), (0, 2), tags=tags))
        wall, view = yard.sim.wall, View(np.array([0, 1.0, 1]), np.array([0, 3.0, 1]), 64, 64)
        picture = SoftwareRenderer(Scenery.of(wall)).picture(
            view, DrawStateBuilder(wall).build(yard.frames[0])
        )
        patterns.append(np.asarray(picture.convert("L")).ravel())
    assert np.abs(np.corrcoef(patterns) - np.eye(3)).max() < 0.4
    assert min(pattern.std() for pattern in patterns[1:]) > 2 * patterns[0].std()


def light_at(glass, x, y):
    """The opacity over a place on the map."""
    a, b, c = (glass[:, k, :2] - (x, y) for k in range(3))
    sides = np.array([p[:, 0] * q[:, 1] - p[:, 1] * q[:, 0] for p, q in ((a, b), (b, c), (c, a))])
    return glass[(sides > 0).all(0) | (sides < 0).all(0), :, 6].mean(1).sum()


def test_a_cone_is_cut_off_by_a_wall_dimmed_by_a_low_one_and_reddens_with_alarm():
    yard = Course(
        box((-2, -0.5), (14, 14.4), (0, 3)),
        box((0.5, 2), (14, 14.4), (0, 1.3)),
        parts=lambda _: {"sentries": (Sentry(((0, 10, 0),), range=8),)},
    )
    cones, calm = SentryCones(yard.sim.wall), yard.frames[0]
    [glass] = cones.triangles(calm)
    clear, low = light_at(glass, 0.01, 16), light_at(glass, 1.8, 16)
    assert clear > 1.5 * low > 0
    assert light_at(glass, -1.1, 13.9) > low
    assert light_at(glass, -0.6, 16) > low, "it sees past the corner"
    for hidden in ((-0.72, 16), (-1.8, 16), (0.01, 18.1), (3, 13), (0.01, 9)):
        assert light_at(glass, *hidden) == 0
    [alarmed] = cones.triangles(replace(calm, sentries=calm.sentries + np.array([0, 0, 0, 0, 1])))
    assert alarmed[..., 4].max() < 0.3 * glass[..., 4].min()
    assert light_at(alarmed, 0.01, 16) > 1.3 * clear


def test_a_sentry_strides_as_it_walks_and_stands_when_it_pauses():
    sentry = Sentry(((0, 0, 2), (6, 0, 2)), pause=2)

    def knees_apart(t):
        bones = sentry_bones(sentry, np.array([*sentry.pose_at(t), 0]), t)
        return bones[2, 0, 3] - bones[5, 0, 3]

    assert np.ptp([knees_apart(t) for t in np.linspace(1, 2.2, 13)]) > 0.5
    assert np.ptp([knees_apart(t) for t in np.linspace(5.5, 6.5, 13)]) < 1e-9


def test_a_ray_meets_any_side_of_a_block_and_the_side_is_what_is_faced():
    block = Panel.block("b", (0, 0, 2), (4, 2, 4), 37, 0)
    floor = Panel.block("floor", (0, 0, 0.5), (30, 30, 1), 0, 0)
    sight = WallGeometry(Wall("w", (block, floor), {}))
    for axis, side in ((0, 1), (0, -1), (2, 1), (2, -1)):
        out = side * block.axes[axis]
        start = block.centre + out * (block.extent[axis] / 2 + 0.5)
        hit = sight.cast(start, -out)
        assert (hit.distance, *hit.normal) == pytest.approx((0.5, *out))
        assert sight.outward(start) == pytest.approx(out)


def test_a_bare_field_is_drawn_with_the_climber_in_it():
    field = Course()
    wall, frame = field.sim.wall, field.frames[0]
    view = Camera(wall, frame).view(160, 120)
    picture = SoftwareRenderer(Scenery.of(wall)).picture(view, DrawStateBuilder(wall).build(frame))
    x, y, _ = view.pixel(frame.keyjoints.mean(0))
    red, green, _ = picture.getpixel((round(x), round(120 - y)))
    assert red > 2 * green
    assert WallGeometry(wall).cast(view.eye, view.axes[2]).distance == math.inf
