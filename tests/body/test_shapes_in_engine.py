"""Polygon panels and volumes under a real body, standing still and moving."""

import math
from dataclasses import replace

import numpy as np
import pytest

from climber import Command, Simulation, load_whole_wall
from climber.base.terms import GRAVITY, TICK
from climber.physics.moving_panels import FEW
from climber.wall.format.reader import parse_wall
from climber.wall.parts.motions import Sway
from climber.wall.parts.panels import Panel
from climber.wall.parts.routes import Route, Spawn
from climber.wall.queries.geometry import WallGeometry
from samples import HOME_WALL, edited

SWAYING = "sway = { offset = [0.3, 0.1, 0], period = 4 }"
ON_THE_VOLUME = Route({"left_hand": "n", "right_hand": "n"}, ("Top",))


def swaying():
    """The sample, with every panel in motion."""
    return parse_wall(HOME_WALL.read_text().replace("\norigin", f"\n{SWAYING}\norigin"))


def among_many_movers():
    """So many move that the engine is given only those near the climber, who is far off."""
    wall = swaying()
    block = replace(Panel.block("", (0, 90, 1), (1, 1, 1), 0, 0), motion=Sway((1, 0, 0), 9))
    blocks = (replace(block, id=f"b{k}") for k in range(FEW))
    return replace(wall, panels=(*wall.panels, *blocks))


def run(sim, seconds, command=None):
    return [sim.step(command) for _ in range(round(seconds / TICK))]


@pytest.mark.parametrize("make", [lambda: load_whole_wall(HOME_WALL), swaying, among_many_movers])
def test_the_engine_is_solid_where_the_geometry_is(make):
    wall = replace(make(), spawn=Spawn((0, -30, 0)))
    geometry = WallGeometry(wall)
    random = np.random.default_rng(0)
    with Simulation(wall) as sim:
        frame = run(sim, 0.7)[-1]
        geometry.move(frame.panel_rotations, frame.panel_shifts)
        agreed = []
        solids = set()
        for aim in random.uniform((-3.2, 0, 0.2), (3, 0, 3), (600, 3)):
            way = random.normal((0, 1, 0), (0.3, 0, 0.03))
            way /= np.linalg.norm(way)
            felt = sim._world.cast(aim - way, way, 1.6)
            seen = geometry.boxes.first_hit(aim - way, way)
            solids.add(seen and seen.box)
            if felt and seen:
                is_same = (
                    abs(felt.distance - seen.distance) < 0.01 and felt.normal @ seen.normal > 0.99
                )
            else:
                is_same = not felt and not seen
            agreed.append(is_same)
    assert len(solids) == 6  # three panels, two volumes and the air
    assert np.mean(agreed) > 0.985  # a ray may graze an edge


@pytest.mark.parametrize(("x", "passes"), [(-2.25, True), (-1.4, False)])
def test_a_climber_on_foot_walks_through_a_doorway_and_not_beside_it(x, passes):
    wall = replace(load_whole_wall(HOME_WALL), spawn=Spawn((x, -1.5, 0)))
    with Simulation(wall) as sim:
        assert (run(sim, 2.5, Command(move=(0, 0.5)))[-1].com[1] > 0.5) == passes


def test_a_climber_stands_on_a_volume():
    text = edited(HOME_WALL, "[0.5, 0.4, 0.2]", "[0.7, 0.4, 1.4]")
    with Simulation(replace(parse_wall(text), spawn=Spawn((-0.8, -0.9, 1.0)))) as sim:
        assert run(sim, 1.5)[-1].tips[2:, 2] == pytest.approx((0.9, 0.9), abs=0.08)


def test_a_hold_on_a_volumes_side_leaves_the_climber_facing_the_wall():
    wall = replace(load_whole_wall(HOME_WALL), route=ON_THE_VOLUME)
    assert wall.holds["n"].panel.axes[2] @ wall.panels[0].axes[2] < 0.85
    with Simulation(wall) as sim:
        assert run(sim, 0.5)[-1].face == pytest.approx(wall.panels[0].axes)


def test_a_frame_gives_the_axes_of_the_volumes_face_that_a_hand_is_on():
    wall = replace(load_whole_wall(HOME_WALL), route=ON_THE_VOLUME)
    with Simulation(wall) as sim:
        assert sim.step().hold_axes[0] == pytest.approx(wall.holds["n"].panel.axes)


def test_a_hold_on_a_volume_carries_the_climber_with_its_panel():
    wall = replace(swaying(), route=ON_THE_VOLUME)
    with Simulation(wall) as sim:
        first = sim.frame
        last = run(sim, 1.0)[-1]
    assert last.holds[:2] == ("n", "n")
    assert last.tips[0] - first.tips[0] == pytest.approx((0.3, 0.1, 0), abs=0.01)


def test_a_palm_presses_on_the_top_of_a_volume():
    text = edited(HOME_WALL, "[-0.8, 0.7]", "[-0.65, 1.3]")
    wall = parse_wall(text).with_problem("Warm-up")
    top = tuple(wall.volumes[1].faces["top"].point(0.1, 0, 0.045))
    with Simulation(wall) as sim:
        sim.step(Command(reach={"left_hand": top}))
        assert "shelf" in {frame.holds[0] for frame in run(sim, 1.5)}


def test_a_hanging_triangle_swings_with_the_period_of_a_triangle():
    """An equilateral plate, hung by a corner in its own plane, and tipped a little."""
    side, tip = 2.0, math.radians(4)
    height = side * math.sqrt(3) / 2
    turn = np.array([[math.cos(tip), math.sin(tip)], [-math.sin(tip), math.cos(tip)]])
    outline = (np.array([(0, 0), (-side / 2, -height), (side / 2, -height)]) @ turn).tolist()
    wall = parse_wall(
        f'[spawn]\nat = [0, -9, 0]\n[[panels]]\nid = "a"\norigin = [0, 0, 4]\noutline = {outline}\n'
        "hang = { mass = 50, pivot = [0, 0, 4], axis = [0, 1, 0] }"
    )
    with Simulation(wall) as sim:
        angles = [frame.panel_rotations[0, 0, 2] for frame in run(sim, 3.0)]
    arm = 2 * height / 3
    period = math.tau * math.sqrt((side**2 / 12 + arm**2) / (GRAVITY * arm))
    (turning, *_) = np.flatnonzero(np.diff(np.abs(angles)) < 0)
    assert (turning + 1) * TICK == pytest.approx(period / 2, abs=1.5 * TICK)
