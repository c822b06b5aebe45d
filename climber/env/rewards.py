"""The terms of the reward, and the distance to the finish on which progress is measured."""

import math
from collections.abc import Mapping
from statistics import fmean

import numpy as np

from climber.base.algebra import ZERO
from climber.base.errors import InputError, unknown
from climber.base.terms import HANDS, Array
from climber.base.values import Number, checked
from climber.base.vectors import length
from climber.sim.frame import Frame
from climber.wall.model import Wall
from climber.wall.placed import Placed

WEIGHTS = {
    "progress": 1.0,  # for each metre nearer to the finish
    "topped": 5.0,
    "fell": -1.0,
    "seen": -1.0,
    "seconds": 0.0,
    "joules": 0.0,  # of the keyjoints' budgets
}
WEIGHT = Number(-1e9, 1e9)
STANDING = 1.0  # m from the feet up to the centre of mass, and to hands that hang


def read_weights(changes: Mapping[str, float]) -> dict[str, float]:
    """The default weights, with the user's changes checked and applied."""
    weights = dict(WEIGHTS)
    for name, value in changes.items():
        if name not in WEIGHTS:
            raise InputError(f"rewards: {unknown('term', str(name), WEIGHTS)}")
        weights[name] = checked(f"rewards: {name}", WEIGHT, value)
    return weights


def is_course(wall: Wall) -> bool:
    """Whether part of the wall's route is on foot."""
    return bool(wall.spawn or wall.goal or wall.route.top_out)


class FinishLocator:
    """Finds the nearest finish from each hand, or a course's goal from the body."""

    def __init__(self, wall: Wall) -> None:
        self.wall = wall
        route = wall.route
        self._holds = [index for index, name in enumerate(wall.holds) if name in route.finish]
        self._heights = [] if route.finish_height is None else [route.finish_height]
        if route.top_out:
            tops = [rock.drawn.vertices[:, 2].max() for rock in wall.rocks]
            self._heights.append(max([0.0, *wall.grip_points[:, 2], *tops]) + STANDING)

    def offsets(self, frame: Frame) -> Array:
        """(2, 3) m to the finish, for each hand. Zero on a wall with no finish."""
        if goal := self.wall.goal:
            return np.tile(np.add(goal.at, (0.0, 0.0, STANDING)) - frame.com, (len(HANDS), 1))
        placed = Placed(self.wall, frame.panel_rotations, frame.panel_shifts)
        holds = placed.grip_points[self._holds].tolist()
        offsets = []
        for x, y, z in frame.tips[: len(HANDS)].tolist():
            ways = [(i - x, j - y, k - z) for i, j, k in holds]
            ways += [(0.0, 0.0, max(height - z, 0.0)) for height in self._heights]
            offsets.append(min(ways, key=lambda way: math.hypot(*way), default=ZERO))
        return np.array(offsets)


def outcome_of(frame: Frame) -> str:
    """A fall that the rope has caught is a fall too."""
    is_caught = frame.outcome == "unfinished" and frame.rope and frame.rope.falls
    return "fell" if is_caught else frame.outcome


def _is_lost(frame: Frame) -> bool:
    return outcome_of(frame) == "fell" or bool(frame.seen)


class RewardTracker:
    """Computes the reward's terms through one episode."""

    def __init__(self, finish: FinishLocator, frame: Frame) -> None:
        self._finish = finish
        self._last = frame
        self._distances = list(map(length, finish.offsets(frame)))
        self.progress = 0.0  # m since the start

    def terms(self, frame: Frame) -> dict[str, float]:
        """Each term's unweighted value since the last call, by the names of ``WEIGHTS``."""
        before = self._last
        self._last = frame
        # A hand counts where it last held on, so waving earns nothing.
        on_foot = is_course(self._finish.wall) and frame.state not in ("climb", "ragdoll")
        now = [
            length(offset) if on_foot or frame.holds[hand] is not None else self._distances[hand]
            for hand, offset in zip(HANDS, self._finish.offsets(frame), strict=True)
        ]
        progress = fmean([self._distances[hand] - now[hand] for hand in frame.present(HANDS)])
        self._distances = now
        self.progress += progress
        if _is_lost(frame) and not _is_lost(before):
            progress -= max(self.progress, 0.0)  # what has been paid is taken back
        return {
            "progress": progress,
            "topped": float(frame.outcome == "topped" != before.outcome),
            "fell": float(outcome_of(frame) == "fell" != outcome_of(before)),
            "seen": float(frame.seen and not before.seen),
            "seconds": frame.t - before.t,
            "joules": float(frame.energy.spent - before.energy.spent),
        }
