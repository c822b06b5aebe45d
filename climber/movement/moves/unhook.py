"""Working a limb out of a slot that the body hangs from."""

from dataclasses import dataclass

import numpy as np

from climber.base.terms import TICK, Array
from climber.base.vectors import LEVEL, UP, cross, length
from climber.movement.context import Context
from climber.movement.motor import MotorCommand

TOUCHING = 0.02  # m from a solid, within which a limb may be caught on it
SPEED = 0.6  # m/s
LIFT = 0.4  # of that speed upward, which takes the weight off the limb
MOST_SECONDS = 1.2


@dataclass
class Unhook:
    """The body backs away the way that the limb went in. To fall would lever the limb deeper.

    A foot may be hooked behind the slot, so every other try goes along it instead.
    """

    limb: int
    way: Array  # level
    seconds: float = 0.0

    @classmethod
    def if_caught(cls, context: Context) -> "Unhook | None":
        """An unhook, if a forearm, a shank or a foot touches something above the centre of mass."""
        body = context.body
        for limb in sorted(range(4), key=lambda limb: -body.tips[limb, 2]):
            back = (body.origins[context.model.bend_hinges[limb] + 1] - body.tips[limb]) * LEVEL
            if length(back) and _is_caught(context, limb):
                way = back / length(back)
                context.memory.unhooks += 1
                return cls(limb, way if context.memory.unhooks % 2 else cross(UP, way))
        return None

    def is_over(self, context: Context) -> bool:
        return self.seconds > MOST_SECONDS or not _is_caught(context, self.limb)

    def act(self, context: Context) -> None:
        self.seconds += TICK
        context.move(MotorCommand(SPEED * (self.way + LIFT * UP)))
        context.hold_pose(context.body.pose[7:].copy())


def _is_caught(context: Context, limb: int) -> bool:
    model = context.model
    spheres = context.spheres()
    lower = (spheres.links > model.bend_hinges[limb]) & (model.limbs[spheres.links] == limb)
    lower &= spheres.centres[:, 2] > context.position[2]
    near = context.solids.near(spheres.centres[lower], float(spheres.radii.max()))
    return bool(np.any(near.distances - spheres.radii[lower][near.points] < TOUCHING))
