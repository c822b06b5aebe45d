"""Turns the player's input into one command a tick, on the wall or on foot."""

from dataclasses import replace

from climber.app.input.climbing import ClimbingInput
from climber.app.input.cursor import Pick
from climber.app.input.hip_turn import HipTurn
from climber.app.input.on_foot import OnFootInput
from climber.base.terms import Vector
from climber.sim.command import Command
from climber.sim.frame import Frame
from climber.wall.model import Wall


class PlayerCommands:
    """Holds what the player has asked for since the last tick."""

    def __init__(self, wall: Wall) -> None:
        self._wall = wall
        self.climbing = ClimbingInput(wall)
        self.on_foot = OnFootInput()
        self.hips = HipTurn()

    def next(self, frame: Frame, *, cursor: Pick, stick: Vector, view_on_foot: bool) -> Command:
        """The command for the tick after a frame. A ragdoll is controlled as the camera sees it."""
        command = self._move(frame, cursor, stick, view_on_foot)
        twist = self.hips.twist(frame)
        return command if twist is None else replace(command, twist=twist)

    def _move(self, frame: Frame, cursor: Pick, stick: Vector, view_on_foot: bool) -> Command:
        if frame.state == "climb" or (frame.state == "ragdoll" and not view_on_foot):
            stick = self.on_foot.on_the_wall(stick)
            return self.on_foot.climbing(frame, self.climbing.command(frame, cursor, stick), stick)
        self.climbing = ClimbingInput(self._wall)  # clicks left over do not wait for the next wall
        return self.on_foot.command(stick)
