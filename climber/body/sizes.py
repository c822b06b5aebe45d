"""Derives the length of every compiled array from a body's counts."""

from climber.base.compiled import Sizes
from climber.body.grip import GRIP_FACES
from climber.wall.queries.solids import MOST_SURFACES

VECTOR = 4  # floats that the processor takes at once
# The force QP has an unknown for each hinge, and besides those one for each limb's nearness to the
# edge of its friction, and three for each wrist's couple. Its rows of dynamics are as wide: the
# hinges, the root's six, and one for the moving panel under each limb.
MORE_UNKNOWNS = 4 + 2 * 3


def sizes_of(hinges: int, limb_hinges: int, shapes: int, segments: int) -> Sizes:
    """``limb_hinges`` is the most that one limb has."""
    # A torque limit for each hinge; for each limb, two limits on each face of its grip and one on
    # its work; one on the trunk's work, and one on all the work.
    force_constraints = hinges + 4 * (2 * GRIP_FACES + 1) + 2
    # A gap to each surface nearby, and one between each two shapes.
    gap_constraints = MOST_SURFACES + shapes * (shapes - 1) // 2
    return Sizes(
        hinges=hinges,
        links=hinges + 1,
        dofs=hinges + 6,
        pose=hinges + 7,
        shapes=shapes,
        shape_ends=2 * shapes,
        segments=segments,
        limb_hinges=limb_hinges,
        limb_width=_rounded_up(limb_hinges),
        width=_rounded_up(hinges + MORE_UNKNOWNS),
        constraints=max(force_constraints, gap_constraints),
    )


def _rounded_up(count: int) -> int:
    return count + -count % VECTOR
