import math
from dataclasses import replace

import numpy as np
import pytest

from climber import Command, InputError, Settings, Simulation
from climber.boards.geometry.grips import HoldGrip
from climber.boards.geometry.moonboard import moonboard
from climber.boards.problem import Problem
from climber.boards.setting import shipped_board
from climber.sim.scripts.reader import parse_script
from climber.wall.contact_site import on_hold
from climber.wall.format.reader import parse_wall
from climber.wall.placed import Placed

ELITE = Settings().override({"body.profile": "elite_male"})


def wall_from(*start, rotation=0.0, depth=0.02, incut=25.0):
    grips = dict.fromkeys(start, HoldGrip("edge", rotation, depth, incut))
    return moonboard(grips).wall(Problem("Trial", start, (), ("E18",)))


@pytest.mark.parametrize(
    ("start", "rotation"),
    [("F5", 0), ("B3", 0), ("B4 D3", 0), ("K5 G2", 0), ("G2", 180), ("F5", 90), ("K5", -90)],
)
def test_low_and_turned_starts_are_held_clear_of_the_ground(start, rotation):
    # These two pull straight out from the board, and a toe cannot pull in to help.
    jug = {"depth": 0.06, "incut": 40.0} if (start, rotation) in (("B3", 0), ("F5", 90)) else {}
    with Simulation(wall_from(*start.split(), rotation=rotation, **jug), ELITE) as simulation:
        first, frames = simulation.frame, [simulation.step() for _ in range(60)]
    assert all(frames[-1].holds)
    assert math.dist(frames[-1].com, first.com) < 0.03
    assert max(frame.contact_force[2] for frame in frames) < 1


def test_the_feet_move_against_the_pull_of_a_sidepull():
    def feet(rotation):
        wall = wall_from("E6", rotation=rotation)
        return sum(wall.holds[wall.route.start[f"{s}_foot"]].at[0] for s in ("left", "right"))

    assert feet(90) < feet(-90)


def test_a_foot_takes_a_kickboard_hold_and_a_hand_cannot():
    wall = wall_from("F5")
    placed, point = Placed.at_rest(wall), wall.holds["F0"].grip_point
    assert placed.site_near(point, foot=True).id == "F0"
    assert placed.site_near(point, foot=False).kind == "face"
    with Simulation(wall, ELITE) as simulation:
        for order in ("reach", "dyno"):
            with pytest.raises(InputError, match="'F0' is for feet only"):
                simulation.step(Command(**{order: {"left_hand": "F0"}}))
        simulation.step(Command(reach={"left_foot": "F0"}))
        assert [simulation.step() for _ in range(90)][-1].holds[2] == "F0"


def test_a_script_or_a_route_that_puts_a_hand_on_the_kickboard_is_refused():
    wall = wall_from("F5")
    with pytest.raises(InputError, match=r"line 1.*feet only"):
        parse_script('{"t": 0, "dyno": "both", "hold": "f0"}', wall)
    for old, new in (('left_hand = "F5"', 'left_hand = "F0"'), ('["E18"]', '["F0"]')):
        with pytest.raises(InputError, match="feet only"):
            parse_wall(wall.text.replace(old, new))


def test_incut_replaces_the_tilt_of_the_kinds_bearing_surface():
    hold = wall_from("F5").holds["F5"]
    for incut, degrees in ((None, 12), (0, 0), (35, 35)):
        [bearing] = on_hold(replace(hold, incut=incut)).bearings
        assert np.degrees(np.arcsin(-bearing.normal @ hold.axes[2])) == pytest.approx(degrees)


@pytest.mark.parametrize(
    ("name", "start"), [("mini2020", ("E3",)), ("mini2025", ("E3",)), ("2024", ("C3",))]
)
def test_a_shipped_tables_very_low_start_is_held_clear_of_the_ground(name, start):
    wall = shipped_board(name).wall(Problem("Low", start, (), ("G12",)), 40)
    with Simulation(wall, ELITE) as simulation:
        frames = [simulation.step() for _ in range(60)]
    assert all(frames[-1].holds[:2])
    assert frames[-1].contact_force[2] < 60
