"""Moving panels. Each slides along one axis or turns about one, so it has one coordinate."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from climber.base.compiled import jitable
from climber.base.terms import GRAVITY, Array, Vector
from climber.wall.model import Wall
from climber.wall.parts.motions import Hang, Sway, Swing, Turn
from climber.wall.parts.panels import Panel, Volume
from climber.wall.shapes import polygon


@dataclass(frozen=True, eq=False)
class MovingPanel:
    """The kinematics and inertia of a panel that moves.

    Its coordinate is called its travel. That is in metres if it slides and in radians if it turns,
    and is 0 at rest.
    """

    panel: Panel
    index: int  # among the wall's panels
    motion: Sway | Swing | Turn | Hang
    volumes: tuple[Volume, ...] = ()  # which weigh nothing

    @property
    def slides(self) -> bool:
        return isinstance(self.motion, Sway)

    @property
    def driven(self) -> bool:
        """Whether the time alone sets its travel. If not, it hangs freely."""
        return not isinstance(self.motion, Hang)

    @cached_property
    def axis(self) -> Array:
        axis = np.array(self.motion.offset if isinstance(self.motion, Sway) else self.motion.axis)
        return axis / np.linalg.norm(axis) if axis.any() else np.array([1.0, 0.0, 0.0])

    @cached_property
    def pivot(self) -> Array:
        return self.panel.centre if isinstance(self.motion, Sway) else np.array(self.motion.pivot)

    @cached_property
    def twist(self) -> Array:
        """Its linear velocity at the world's origin, then its angular velocity, at unit rate."""
        if self.slides:
            return np.concatenate([self.axis, np.zeros(3)])
        return np.concatenate([np.cross(self.pivot, self.axis), self.axis])

    @cached_property
    def centre_of_mass(self) -> Array:
        panel = self.panel
        if not panel.outline:
            return panel.centre
        right, up = polygon.centroid(panel.corners).tolist()
        return panel.point(right, up, -panel.depth / 2)

    @cached_property
    def moments(self) -> Array:
        """Its moments of inertia for each kilogram, about its centre of mass and own axes.

        A polygon's principal axes are not its own. It turns only about the hinge, so its moment
        about that direction stands for all three.
        """
        if self.panel.outline:
            spread = np.diag([0.0, 0.0, self.panel.depth**2 / 12])
            spread[:2, :2] = polygon.second_moments(self.panel.corners)
            axis = self.panel.axes @ self.axis
            return np.full(3, spread.trace() - axis @ spread @ axis)
        squares = self.panel.extent**2
        return np.asarray((squares.sum() - squares) / 12)

    @cached_property
    def inertia(self) -> float:
        """Its moment of inertia about the hinge. A driven panel's is infinite: nothing moves it."""
        if not isinstance(self.motion, Hang):
            return math.inf
        lever = np.cross(self.axis, self.centre_of_mass - self.pivot)
        own = self.moments @ (self.panel.axes @ self.axis) ** 2
        return self.motion.mass * float(own + lever @ lever)

    @cached_property
    def timing(self) -> Vector:
        """A driven panel's period, the amplitude of its sine wave, and its turns in a period."""
        motion = self.motion
        if isinstance(motion, Hang):
            return math.inf, 0.0, 0.0
        if isinstance(motion, Turn):
            return motion.period, 0.0, 1.0
        if isinstance(motion, Sway):
            return motion.period, math.hypot(*motion.offset), 0.0
        return motion.period, math.radians(motion.angle), 0.0

    def travel_at(self, t: float) -> float:
        """The travel of a driven panel at a time."""
        return driven_travel(self.timing, t)

    def gravity_acceleration(self, rotation: Array) -> float:
        """The angular acceleration that gravity gives a hanging panel at a rotation from rest."""
        if not isinstance(self.motion, Hang):
            return 0.0
        x, y, _ = rotation @ (self.centre_of_mass - self.pivot)
        torque = GRAVITY * self.motion.mass * (x * self.axis[1] - y * self.axis[0])
        return float(torque) / self.inertia

    @property
    def gravity_terms(self) -> tuple[float, float]:
        """The terms (a, b) of gravity's angular acceleration, a cos(travel) + b sin(travel)."""
        if self.driven:
            return 0.0, 0.0
        return self.gravity_acceleration(np.eye(3)), self.gravity_acceleration(
            self.transform_at(math.pi / 2)[0]
        )

    @property
    def speed_bound(self) -> float:
        """An upper bound on the speed of any of its points, when its travel has unit rate."""
        if self.slides:
            return 1.0
        return max(
            math.dist(solid.centre, self.pivot) + math.hypot(*solid.extent) / 2
            for solid in self.solids
        )

    @property
    def solids(self) -> tuple[Panel | Volume, ...]:
        return (self.panel, *self.volumes)

    def transform_at(self, travel: float) -> tuple[Array, Array]:
        """The rotation and then the shift that take a point from rest to this travel."""
        if self.slides:
            return np.eye(3), travel * self.axis
        x, y, z = self.axis.tolist()
        across = np.array([[0, -z, y], [z, 0, -x], [-y, x, 0]])
        rotation = np.eye(3) + math.sin(travel) * across + (1 - math.cos(travel)) * across @ across
        return rotation, self.pivot - rotation @ self.pivot


@jitable
def driven_travel(timing: Vector, t: float) -> float:
    """The travel at time ``t``, given a ``MovingPanel.timing``."""
    period, amplitude, turns = timing
    phase = 2 * math.pi * t / period
    return amplitude * math.sin(phase) + turns * phase


def moving_panels(wall: Wall) -> tuple[MovingPanel, ...]:
    """The panels of a wall that move, in its order."""
    return tuple(
        MovingPanel(
            panel, index, panel.motion, tuple(v for v in wall.volumes if v.panel.id == panel.id)
        )
        for index, panel in enumerate(wall.panels)
        if panel.motion is not None
    )
