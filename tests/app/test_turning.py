"""The player's turn of the hips: how it grows, and when it ends. It needs no window."""

import numpy as np
import pytest

from climber import Command, Simulation, load_wall
from climber.app.input.commands import PlayerCommands
from climber.app.input.cursor import Pick
from climber.app.input.hip_turn import MOST_TURN, NEARLY_SQUARE


class Player:
    def __init__(self, simulation):
        self.simulation = simulation
        self.commands = PlayerCommands(simulation.wall)

    def play(self, ticks, hip=0):
        """With a hip's key down, or neither."""
        self.commands.hips.direction = hip
        for _ in range(ticks):
            idle = {"cursor": Pick(np.zeros(3)), "stick": (0, 0, 0), "view_on_foot": False}
            self.simulation.step(self.commands.next(self.simulation.frame, **idle))
        return self.simulation.frame

    def click(self, limb, name):
        hold = self.simulation.wall.holds[name]
        self.commands.climbing.start_aiming(limb)
        self.commands.climbing.place(limb, Pick(hold.grip_point, hold))


@pytest.fixture(scope="module")
def ladder():
    with Simulation(load_wall("ladder")) as simulation:
        yield simulation


@pytest.fixture
def player(ladder):
    ladder.reset()
    return Player(ladder)


def test_a_turn_grows_from_the_present_angle_up_to_its_limit(player):
    player.simulation.step(Command(twist=-30))
    player.play(45)
    start = player.simulation.step(Command(twist="free")).hip_twist
    assert start < -20
    assert player.play(12, hip=-1).twist == pytest.approx(start - 30)
    assert player.play(30, hip=-1).twist == -MOST_TURN


def test_quick_taps_add_up_while_the_body_is_still_following(player):
    for _ in range(3):
        player.play(4, hip=1)
        frame = player.play(1)
    assert frame.twist == pytest.approx(30, abs=2)


def test_a_turn_outlasts_a_step_and_a_dip_in_the_chalk(player):
    asked = player.play(16, hip=1).twist
    player.click(3, "r2")
    player.commands.climbing.chalk(player.play(50))
    frame = player.play(130)
    assert (frame.holds, frame.twist) == (("l6", "r6", "l1", "r2"), asked)


def test_a_key_held_through_a_grab_frees_the_hips_when_it_comes_up(player):
    player.click(1, "r7")
    frame = player.play(50, hip=1)
    assert (frame.holds[1], frame.twist) == ("r7", MOST_TURN)
    assert player.play(1).twist is None


def test_hips_that_are_turned_back_to_square_are_free(player):
    player.play(16, hip=1)
    player.play(30)
    player.play(14, hip=-1)
    assert player.play(1).twist is None


def test_freed_hips_come_back_to_square_between_the_assists_steps(player):
    player.simulation.step(Command(assist=True))
    player.play(40, hip=1)
    player.play(30)
    player.click(1, "r8")
    frame = player.play(180)
    assert (frame.holds[1], frame.twist) == ("r8", None)
    assert abs(frame.hip_twist) < 2 * NEARLY_SQUARE


def test_a_turn_leaves_the_view_facing_the_wall(player):
    assert player.play(50, hip=1).look[0] == pytest.approx(0, abs=10)


def test_a_fall_ends_the_turn(player):
    player.play(10, hip=1)
    player.commands.climbing.let_go(0, 1, 2, 3)
    assert player.play(40).twist is None
