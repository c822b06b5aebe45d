"""Places the feet for a player who is busy with the hands."""

from dataclasses import replace

import numpy as np

from climber.body.grip import grip_on
from climber.control.balance import unborne
from climber.sim.command import Command
from climber.sim.frame import Frame
from climber.terms import FEET, GRAVITY, HANDS, LIMBS, Array
from climber.wall.model import Hold, Wall

# Lengths are in metres for the URDF's body, and scale with it.
BELOW_HANDS = 1.2  # where a foot is most use
BELOW_HIP = (0.45, 0.8)  # but no nearer to its hip than this, and no further
TO_ITS_SIDE = 0.22
HIGHEST_STEP = 0.3  # below the hip
FURTHEST_STEP = 1.0  # of the leg's reach
WORTH_A_STEP = 0.12  # nearer to the best place
SHARING_COST = 0.15
CROSSING_COST = 2.0  # for each metre past the other foot

GRIP_TRUSTED = 0.65  # the other limbs must bear the body on this share of their grip
BORNE = 0.02  # body weights, or body weight metres, that they may leave over
PAUSE_TICKS = 6  # after any grab or step, before the next step
PATIENCE_TICKS = 70  # for a foot to arrive


class FootAssist:
    """It gives only commands that a player could, and leaves alone a foot the player has freed."""

    def __init__(self, wall: Wall) -> None:
        self._wall = wall
        self._forget()

    def _forget(self) -> None:
        self._tick = self._ready = 0
        self._step: tuple[int, str, int] | None = None  # a foot, its hold, and when to give up
        self._players: set[int] = set()  # feet that are the player's until a hand next grabs
        self._failed: set[str] = set()

    def command(self, frame: Frame, command: Command | None = None) -> Command:
        """The player's command for the next tick, with a step added if one is safe and useful."""
        command = command or Command()
        if frame.tick < self._tick:
            self._forget()
        self._tick = frame.tick
        for event in frame.events:
            if event.kind == "grab":
                self._ready = frame.tick + PAUSE_TICKS
                if LIMBS.index(event.limb) in HANDS:
                    self._players.clear()
                    self._failed.clear()
        moved = {LIMBS.index(name) for name in (*command.release, *command.aim, *command.reach)}
        self._players |= moved & set(FEET)
        if self._step is not None:
            foot, hold, deadline = self._step
            if frame.aims[foot] is None or foot in moved:
                self._step = None
            elif frame.tick > deadline:
                self._step = None
                self._failed.add(hold)
                return replace(command, release=(*command.release, LIMBS[foot]))
            return command
        if frame.state != "climb" or frame.outcome != "unfinished" or frame.tick < self._ready:
            return command
        if not any(frame.holds[hand] for hand in HANDS):
            return command
        self._ready = frame.tick + PAUSE_TICKS
        for _, foot, hold in sorted(self._useful_steps(frame), reverse=True):
            if frame.holds[foot] is None or (not moved and self._can_spare(frame, foot)):
                self._step = foot, hold, frame.tick + PATIENCE_TICKS
                return replace(command, reach={**command.reach, LIMBS[foot]: hold})
        return command

    def _useful_steps(self, frame: Frame) -> list[tuple[float, int, str]]:
        steps = []
        for foot in FEET:
            if foot in self._players or frame.aims[foot] is not None:
                continue
            hip, best = frame.keyjoints[foot], self._best_place(frame, foot)
            costs = [
                (self._cost(frame, foot, hold, best), hold.id)
                for hold in self._wall.holds_near(hip, FURTHEST_STEP * frame.reach[foot])
                if (hip - hold.grip_point) @ frame.face[1] > HIGHEST_STEP * frame.scale
                and hold.id not in self._failed
                and hold.id not in frame.holds[:2]
            ]
            if costs:
                cost, hold = min(costs)
                now = frame.holds[foot]
                gain = (
                    np.inf
                    if now is None
                    else self._cost(frame, foot, self._wall.holds[now], best) - cost
                )
                if gain > WORTH_A_STEP * frame.scale:
                    steps.append((gain, foot, hold))
        return steps

    @staticmethod
    def _best_place(frame: Frame, foot: int) -> Array:
        """As right and up, in the face's axes."""
        hands = (
            frame.tips[[hand for hand in HANDS if frame.holds[hand]]].mean(axis=0) @ frame.face.T
        )
        hips = frame.keyjoints[list(FEET)].mean(axis=0) @ frame.face.T
        drop = np.clip((hips[1] - hands[1]) / frame.scale + BELOW_HANDS, *BELOW_HIP)
        side = TO_ITS_SIDE if foot == FEET[1] else -TO_ITS_SIDE
        return np.array(
            [(hands[0] + hips[0]) / 2 + side * frame.scale, hips[1] - drop * frame.scale]
        )

    @staticmethod
    def _cost(frame: Frame, foot: int, hold: Hold, best: Array) -> float:
        cost = float(np.linalg.norm(frame.face[:2] @ hold.grip_point - best))
        other = sum(FEET) - foot
        if frame.holds[other] is not None:
            outward = (hold.grip_point - frame.tips[other]) @ frame.face[0] * (foot - other)
            cost += CROSSING_COST * max(0.0, -outward) + SHARING_COST * (
                frame.holds[other] == hold.id
            )
        return cost

    def _can_spare(self, frame: Frame, foot: int) -> bool:
        rest = [(limb, hold) for limb, hold in enumerate(frame.holds) if limb != foot and hold]
        if len(rest) < 3:
            return False
        grips = [grip_on(self._wall.holds[hold], limb, 1 / GRAVITY) for limb, hold in rest]
        points = frame.tips[[limb for limb, _ in rest]]
        left = unborne(np.array([0, 0, -1.0]), frame.com, points, grips, GRIP_TRUSTED)
        return bool(np.abs(left).max() < BORNE)
