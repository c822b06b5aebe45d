"""Rock, shapes, moving panels and wind, as both renderers draw them."""

import math
import os
import sys
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image
from render.filming import NO_GL, film_without_a_display, pixels

from climber import Simulation, load_wall, load_whole_wall
from climber.render.camera.camera import Camera, View
from climber.render.draw_state import DrawState, DrawStateBuilder
from climber.render.effects.wind_streaks import WindStreaks
from climber.render.scenery.panel_supports import supports
from climber.render.scenery.rock import rock_mesh
from climber.render.scenery.route_marks import CHEQUER, finish_line
from climber.render.scenery.scenery import Scenery
from climber.render.software.renderer import SoftwareRenderer
from climber.wall.motion import MovingPanel
from climber.wall.parts.motions import Hang, Sway
from climber.wall.parts.panels import Panel
from climber.wall.parts.routes import Problem
from climber.wall.queries.geometry import WallGeometry
from climber.wall.wind import Wind
from samples import HOME_WALL

SHIFT = np.array([0.9, 0.0, 0.0])


@pytest.fixture(scope="module")
def on_rock():
    wall = load_wall("crag")
    return wall, Simulation(wall).frame


@pytest.fixture(scope="module")
def slid(ladder, move):
    """The ladder in a wind, with its panel slid aside from under the climber."""
    panel = replace(ladder.panels[0], motion=Sway(tuple(SHIFT), 8.0))
    holds = {name: replace(hold, panel=panel) for name, hold in ladder.holds.items()}
    wall = replace(ladder, panels=(panel,), holds=holds, wind=Wind((9.0, 0.0, 0.0)))
    return wall, replace(move[0], panel_shifts=SHIFT[None], wind=np.array([9.0, 0.0, 0.0]))


def close_up(renderer, moment, point, back):
    return pixels(renderer.picture(View(point + back, point, 8, 8), moment)).mean((0, 1))


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have GL")
@pytest.mark.parametrize("scene", ["on_rock", "slid"])
def test_opengl_and_software_draw_the_same(scene, request, tmp_path):
    wall, frame = request.getfixturevalue(scene)
    pictures = []
    for name, prelude in (("OpenGL", ""), ("software", NO_GL)):
        printed = film_without_a_display(wall, [frame], [tmp_path / "a.png"], prelude)
        if printed != [name] and not os.environ.get("CI"):
            pytest.skip("there is no EGL driver")
        assert printed == [name]
        with Image.open(tmp_path / "a.png") as image:
            pictures.append(pixels(image))
    difference = np.abs(pictures[0] - pictures[1]).max(2)
    assert difference.mean() < 6
    assert (difference > 40).mean() < 0.012


def test_a_moving_panel_takes_its_holds_and_its_shadow_along(slid):
    wall, frame = slid
    scenery = Scenery.of(wall)
    renderer, sun = SoftwareRenderer(scenery), scenery.sun.direction
    moved = DrawStateBuilder(wall).build(frame)._replace(wind=None)
    at_rest = (
        DrawStateBuilder(wall)
        .build(replace(frame, panel_shifts=0 * SHIFT[None]))
        ._replace(wind=None)
    )
    jug = wall.holds["r9"].grip_point + SHIFT - (0, 0, 0.03)
    for moment, is_there in ((moved, True), (at_rest, False)):
        red, green, _ = close_up(renderer, moment, jug, (0, -0.12, 0))
        assert (green > 1.5 * red) == is_there
    edge = wall.panels[0].point(wall.panels[0].size[0] / 2 + 0.6, 3.0)
    ground = edge - sun * edge[2] / sun[2]
    shaded, lit = (close_up(renderer, each, ground, (0, -0.1, 0.3)) for each in (moved, at_rest))
    assert shaded.sum() < 0.85 * lit.sum()


def test_the_camera_rides_with_the_panel_that_carries_the_climber(slid, move):
    wall, _ = slid
    before, camera = move[0], Camera(wall, move[0])
    start = camera.view(4, 3).focus
    after = replace(before, t=5.0, panel_shifts=SHIFT[None])
    camera.follow_panels(before, replace(after, holds=(None,) * 4))
    assert camera.view(4, 3).focus == pytest.approx(start)
    camera.follow_panels(before, after)
    assert 0.5 < (camera.view(4, 3).focus - start)[0] / SHIFT[0] <= 1


def test_a_hanging_panel_is_chained_to_a_hinge_that_stands_on_the_ground():
    panel = Panel("p", (0, 0, 1), (2, 3), motion=Hang((0, 0.1, 5), (1, 0, 0), 100))
    still, carried = (
        np.concatenate([mesh.positions for mesh in meshes])
        for meshes in supports(MovingPanel(panel, 0, panel.motion))
    )
    heights = np.sort(carried[:, 2])
    assert heights[0] < 4 < 5 < heights[-1]
    assert np.diff(heights).max() < 0.05
    assert still[:, 2].min() < 0 < 5 < still[:, 2].max()
    assert (np.abs(still[still[:, 2] < 4.5, 0]) > 1).all(), "a post stands in the panel's way"


def test_ledges_are_drawn_paler_than_the_face_and_roofs_darker(on_rock):
    mesh = rock_mesh(on_rock[0].rocks[0].drawn)
    upward, light = mesh.normals[:, 2], mesh.colours.mean(1)
    climbed = (mesh.positions[:, 2] > 0.5) & (mesh.positions[:, 2] < 3.5)
    ledge, face, roof = (
        light[climbed & where].mean() for where in (upward > 0.9, abs(upward) < 0.2, upward < -0.6)
    )
    assert ledge > 1.25 * face
    assert roof < 0.9 * face


def test_the_finish_line_runs_round_the_rock_just_under_the_finish_height(on_rock):
    rock = rock_mesh(on_rock[0].rocks[0].drawn)
    line = finish_line([rock], 3.0).positions
    assert (line[:, 2].min(), line[:, 2].max()) == pytest.approx((3.0 - 2 * CHEQUER, 3.0))
    level = rock.positions[abs(rock.positions[:, 2] - 3.0) < 0.1]
    assert np.ptp(line, axis=0)[:2] == pytest.approx(np.ptp(level, axis=0)[:2], abs=0.15)
    assert finish_line([rock], 50.0) is None


def test_the_camera_faces_rock_and_never_looks_through_it(on_rock):
    wall, frame = on_rock
    free = Camera(wall, frame).view(4, 3)
    assert free.axes[2] @ frame.face[2] < -0.8
    rock = wall.rocks[0]
    behind = rock.collision._replace(vertices=rock.collision.vertices - (0, 6, 0))
    gully = replace(wall, rocks=(rock, replace(rock, id="behind", drawn=behind, collision=behind)))
    view, sight = Camera(gully, frame).view(4, 3), WallGeometry(gully)
    assert sight.cast(free.focus, -free.axes[2]).distance < math.dist(free.eye, free.focus)
    assert sight.cast(view.focus, -view.axes[2]).distance > math.dist(view.eye, view.focus)


def test_streaks_and_leaves_go_with_the_wind_and_faster_in_a_gust(move):
    def travel(wind):
        breeze, frame = WindStreaks(), replace(move[0], wind=np.array(wind, float))
        first, second = (breeze.mesh(replace(frame, t=t)).positions for t in (0.0, 0.02))
        return np.median(second - first, axis=0)

    assert travel((10, 0, 0))[0] > 0.05
    assert travel((0, -20, 0)) == pytest.approx((0, -2 * travel((10, 0, 0))[0], 0), abs=0.02)


def seen_from_the_front(wall, *points, photos=None):
    """The colour at each of some points of the world, as the software renderer draws it."""
    view = View(np.array([-0.5, -7.0, 1.5]), np.array([-0.5, 0.0, 1.5]), 480, 300)
    renderer = SoftwareRenderer(Scenery.of(wall, photos))
    picture = np.asarray(renderer.picture(view, DrawState.empty(wall, view.focus))).astype(int)
    places = (view.pixel(np.array(point, dtype=float)) for point in points)
    return [picture[int(view.height - y), int(x)] for x, y, _ in places]


def test_a_panel_is_drawn_only_inside_its_outline():
    inside, outside = [(-1.5, 0, 0.9), (1.5, 0, 0.9)], [(-2.25, 0, 0.9), (2.5, 0, 1.2)]
    colours = seen_from_the_front(load_whole_wall(HOME_WALL), *inside, *outside)
    assert [red > green + 15 for red, green, _ in colours] == [True, True, False, False]


def test_a_volume_hides_the_plywood_behind_it():
    ((red, _, blue),) = seen_from_the_front(load_whole_wall(HOME_WALL), (-0.8, -0.1, 0.7))
    assert blue > red


def test_a_hold_that_is_off_the_problem_is_drawn_grey():
    wall = load_whole_wall(HOME_WALL)
    place = wall.holds["b"].grip_point - (0, 0, 0.03)
    off = replace(wall, problems=(Problem("Other"),)).with_problem("Other")
    ((red, green, _),), (dimmed,) = (seen_from_the_front(each, place) for each in (wall, off))
    assert green - red > 60 > 2 * (dimmed[1] - dimmed[0]) > 0


def test_a_photo_takes_the_place_of_a_panels_paint():
    photos = {"gable": np.full((8, 8, 3), (20, 40, 230), np.uint8)}
    (colour,) = seen_from_the_front(load_whole_wall(HOME_WALL), (1.5, 0, 0.9), photos=photos)
    assert colour == pytest.approx((20, 40, 230), abs=3)
