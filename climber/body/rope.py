"""A dynamic rope from the belayer, through the clipped bolts, to the harness."""

import math
from dataclasses import dataclass

import numpy as np

from climber.base.terms import Array, Vector
from climber.body.dynamics import BodyState
from climber.body.work_meter import Actuation

MODULUS = 24e3  # N for each unit of strain. It sets the peak force of a catch.
TEST_MASS = 80.0  # kg, that the damping is a share of the critical for
STRETCHING, RECOILING = 0.2, 1.0  # that share. A rope gives back little of what it takes.
FIRMING = (
    0.02  # the strain at which all the damping has come in, so that no catch starts with a blow
)
SHORTEST = 3.0  # m that stretch at the least, as the knot, the harness and the belayer give too
# A twisted rope unwinds, which keeps a hanging climber's face to the wall.
UNWINDING = 0.012  # N·m for each newton of tension, at a quarter turn
UNWINDING_LAG = 0.7  # s: its damping over its stiffness
MOST_WINDING = 1000.0  # N of tension, past which it gets no stiffer
KNOT = (0.0, 0.11, 0.36)  # m in the URDF's trunk. It is high, as a falling climber holds the rope.


def tension(stretch: float, rate: float, working: float) -> float:
    """Newtons in a rope of a working length, stretched by metres at metres a second."""
    if stretch <= 0:
        return 0.0
    stiffness = MODULUS / (working := max(working, SHORTEST))
    damping = 2 * (STRETCHING if rate > 0 else RECOILING) * math.sqrt(stiffness * TEST_MASS)
    firmness = min(1.0, stretch / working / FIRMING)
    return max(0.0, stiffness * stretch + firmness * damping * rate)


def on_trunk(body: BodyState, place: Vector, scale: float) -> Array:
    """Where a place in the URDF's trunk is. Its frame is between the hips."""
    point: Array = (body.keyjoints[2] + body.keyjoints[3]) / 2 + body.rotations[0] @ place * scale
    return point


def knot_of(body: BodyState, scale: float) -> Array:
    return on_trunk(body, KNOT, scale)


@dataclass
class RopeSpan:
    """The rope between the last bolt and the harness, for the physics steps of one tick."""

    bolt: Array
    length: float  # m, unstretched
    working: float  # m of the whole rope that share its stretch
    facing: Vector  # the way that the chest faces with no twist in it
    scale: float  # of the body

    def __post_init__(self) -> None:
        self.impulse, self.work = np.zeros(3), 0.0  # on the body
        self._wrench = np.zeros(6)
        self._before = np.zeros(6)

    def apply(self, body: BodyState, actuation: Actuation) -> None:
        """Before a step, add the rope's pull to the outside force."""
        knot = knot_of(body, self.scale)
        self._before = body.velocity[:6].copy()
        lever = knot - body.origins[0]
        span = math.dist(knot, self.bolt)
        self._wrench = np.zeros(6)
        if span > self.length:
            way = (self.bolt - knot) / span
            unit = np.concatenate([way, np.cross(lever, way)])
            pull = tension(span - self.length, -unit @ self._before, self.working)
            self._wrench = unit * pull
            twist = (
                np.cross(self.facing, body.rotations[0, :, 1]) + UNWINDING_LAG * self._before[3:]
            )
            self._wrench[3:] -= way * (twist @ way) * UNWINDING * min(pull, MOST_WINDING)
            actuation.outside[:6] += self._wrench

    def measure(self, body: BodyState, actuation: Actuation, seconds: float) -> None:
        """After the step, take the pull off again, and add up its impulse and its work."""
        actuation.outside[:6] -= self._wrench
        self.impulse += self._wrench[:3] * seconds
        self.work += float(self._wrench @ (self._before + body.velocity[:6])) * seconds / 2
