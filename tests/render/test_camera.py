import math
from dataclasses import replace

import numpy as np
import pytest
from watching import sees, watched

from climber.render.camera.camera import Camera, View
from climber.wall.model import Wall
from climber.wall.parts.panels import Panel
from climber.wall.parts.routes import Route
from climber.wall.queries.geometry import WallGeometry


def wall_of(*panels):
    return Wall("w", panels, {}, Route({}, ()))


@pytest.mark.parametrize("overhang", [-25, 0, 45, 80])
@pytest.mark.parametrize("heading", [0, 135, -90])
def test_the_camera_faces_any_panel_from_above_the_ground(move, heading, overhang):
    panel = Panel("p", (2, 1, 1), (3, 5), overhang, heading)
    view = Camera(wall_of(panel), replace(move[0], com=panel.point(0, 2, 0.5))).view(1280, 720)
    assert view.axes[2] @ panel.axes[2] < -0.3
    assert view.eye[2] > 0.25


def test_orbiting_in_a_corner_never_puts_a_panel_before_the_climber(move):
    wall = wall_of(Panel("a", (-3, 0, 0), (6, 5)), Panel("b", (0, -3, 0), (6, 5), heading=-90))
    frame = replace(move[0], com=np.array([-0.6, -0.4, 2.0]))
    camera = Camera(wall, frame)
    camera.orbit(-3, 0)
    for _ in range(30):
        camera.orbit(0.1, 0)
        camera.follow(frame, 1.0)
        view = camera.view(1280, 720)
        assert WallGeometry(wall).cast(view.focus, -view.axes[2])[0] > math.dist(
            view.eye, view.focus
        )


def test_the_camera_follows_without_a_jump_or_overshoot_at_any_frame_rate(ladder, move):
    higher = replace(move[0], com=move[0].com + np.array([0, 0, 1]))
    halfway = []
    for rate in (30, 240):
        camera = Camera(ladder, move[0])
        heights = [camera.view(4, 3).focus[2]]
        for _ in range(3 * rate):
            camera.follow(higher, 1 / rate)
            heights.append(camera.view(4, 3).focus[2])
        assert 0 <= np.diff(heights).min() <= np.diff(heights).max() < 2 / rate
        assert heights[-1] - heights[0] == pytest.approx(1, abs=0.01)
        halfway.append(heights[rate // 2])
    assert halfway[0] == pytest.approx(halfway[1], abs=0.03)


def test_a_steadied_camera_lets_the_climber_lean(ladder, move):
    camera = Camera(ladder, move[0])
    before = camera.view(4, 3).eye
    camera.follow(replace(move[0], com=move[0].com + 0.2), 1.0, steady=True)
    assert camera.view(4, 3).eye == pytest.approx(before)


def test_a_view_straight_down_or_of_no_size_is_finite():
    for size in ((0, 0), (640, 480)):
        view = View(np.array([0.0, 0.0, 5.0]), np.zeros(3), *size)
        assert np.linalg.matrix_rank(view.matrix) == 4
        assert np.isfinite(view.ray(0, 0)).all()


@pytest.mark.parametrize(("zoom", "orbit"), [(3, 0), (1, -1.7), (2, 1.2)])
def test_zoomed_or_swung_into_a_corner_it_stays_clear_and_finds_the_limb(course, zoom, orbit):
    room, lost = watched(*course("corner"), zoom, orbit)
    assert room > 0.15
    assert lost < 0.35


def test_it_goes_round_an_arete_to_see_a_hand(move):
    wall = wall_of(Panel.block("b", (1.0, 1.0, 2.0), (2.0, 2.0, 4.0), 0, 0))
    hand = np.array([-0.05, 0.35, 2.2])
    frame = replace(move[0], com=np.array([0.3, -0.3, 1.8]), tips=np.tile(hand, (4, 1)))
    camera = Camera(wall, frame)
    assert not sees(camera.view(800, 600), WallGeometry(wall), hand)
    for _ in range(30):
        camera.follow(frame, 1 / 30, active=0)
    assert sees(camera.view(800, 600), WallGeometry(wall), hand)


def test_a_steadied_camera_stops_short_instead_of_coasting_on(ladder, move):
    camera, higher = Camera(ladder, move[0]), replace(move[0], com=move[0].com + 0.3)
    camera.follow(higher, 0.1)
    before = camera.view(4, 3).eye
    camera.follow(higher, 2.0, steady=True)
    assert camera.view(4, 3).eye == pytest.approx(before, abs=0.02)


def test_a_far_hold_is_brought_into_the_picture_with_the_feet(ladder, move):
    camera, far = Camera(ladder, move[0]), move[0].tips[0] + (0, 0, 2.0)
    assert camera.view(800, 600).pixel(far)[1] > 600
    camera.keep_in_picture([far])
    camera.follow(move[0], 5.0, steady=True)
    heights = camera.view(800, 600).project(np.array([far, *move[0].tips]))[:, 1]
    assert 20 < heights.min() < heights.max() < 580
