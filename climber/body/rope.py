"""A dynamic rope from the belayer, through the clipped bolts, to the harness."""

import math
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from climber.base.terms import Array, Vector
from climber.base.vectors import crossed
from climber.body.dynamics import BodyState
from climber.body.model import BodyModel
from climber.body.work_meter import Actuation

MODULUS = 24e3  # N for each unit of strain. It sets the peak force of a catch.
TEST_MASS = 80.0  # kg, that the damping is a share of the critical for
STRETCHING, RECOILING = 0.2, 1.0  # that share. A rope gives back little of what it takes.
# The strain at which all the damping has come in, so that no catch starts with a blow.
FIRMING = 0.02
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


def on_trunk(model: BodyModel, body: BodyState, place: Vector, part: str = "trunk") -> Array:
    """The world position of a point that is fixed to the pelvis, or to the ``"chest"``.

    ``place`` is in metres from between the hips of the reference body, standing straight.
    """
    link, offset = _in_link(model, place, part)
    return np.asarray(body.origins[link] + body.rotations[link].dot(offset))


@lru_cache
def _in_link(model: BodyModel, place: Vector, part: str) -> tuple[int, Array]:
    segment = _segment(model, part)
    offset = model.segment_offsets[segment] + np.multiply(place, model.scale)
    return model.segment_links.item(segment), offset


def knot_of(model: BodyModel, body: BodyState) -> Array:
    return on_trunk(model, body, KNOT, "chest")


def _segment(model: BodyModel, part: str) -> int:
    """The index of a part of the trunk, or of the whole trunk if that is in one piece."""
    return model.segment_names.index(part) if part in model.segment_names else 0


@dataclass
class RopeSpan:
    """The rope between its last clip or bend and the harness, for the physics steps of one tick."""

    pivot: Array
    length: float  # m, unstretched
    working: float  # m of the whole rope that share its stretch
    facing: Vector  # the way that the chest faces with no twist in it
    model: BodyModel

    def __post_init__(self) -> None:
        self.impulse, self.work = np.zeros(3), 0.0  # on the body
        self._force = np.zeros(self.model.sizes.dofs)  # generalised
        self._before = np.zeros(self.model.sizes.dofs)
        link = self._chest = self.model.segment_links.item(_segment(self.model, "chest"))
        self._spine = []  # the links from the chest down to the root
        while link > 0:
            self._spine.append(link)
            link = self.model.parents.item(link)

    def apply(self, body: BodyState, actuation: Actuation) -> None:
        """Before a step, add the rope's pull to the outside force and to the hinges' torques."""
        knot = knot_of(self.model, body)
        self._before = body.velocity.copy()
        self._force[:] = 0.0
        span = math.dist(knot, self.pivot)
        if span > self.length:
            way = (self.pivot - knot) / span
            pulling, turning = self._jacobians(body, knot, way)
            pull = tension(span - self.length, -float(pulling @ self._before), self.working)
            twist = crossed(np.array(self.facing), body.rotations[self._chest, :, 1]) @ way
            twist += UNWINDING_LAG * (turning @ self._before)
            self._force = pulling * pull - turning * twist * UNWINDING * min(pull, MOST_WINDING)
            actuation.outside += self._force
            actuation.torques += self._force[6:]

    def measure(self, body: BodyState, actuation: Actuation, seconds: float) -> None:
        """After the step, take the pull off again, and add up its impulse and its work."""
        actuation.outside -= self._force
        self.impulse += self._force[:3] * seconds
        self.work += float(self._force @ (self._before + body.velocity)) * seconds / 2

    def _jacobians(self, body: BodyState, knot: Array, way: Array) -> tuple[Array, Array]:
        """The generalised forces of a unit pull on the knot, and a unit couple about that line."""
        pulling, turning = np.zeros((2, self.model.sizes.dofs))
        pulling[:3] = turning[3:6] = way
        pulling[3:6] = crossed(knot - body.origins[0], way)
        for link in self._spine:
            pulling[5 + link] = body.axes[link] @ crossed(knot - body.origins[link], way)
            turning[5 + link] = body.axes[link] @ way
        return pulling, turning
