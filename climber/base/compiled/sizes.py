"""The lengths of the arrays that depend on the body."""

from typing import NamedTuple


class Sizes(NamedTuple):
    """To compiled code these are constants, so it is compiled once for each set of them.

    ``climber.body.sizes`` derives them from a body.
    """

    hinges: int
    links: int  # the root, and one for each hinge
    dofs: int  # the length of a velocity: six for the root, and one for each hinge
    pose: int  # the length of a pose: seven for the root, and one for each hinge
    shapes: int  # collision capsules
    shape_ends: int
    segments: int  # the parts that a frame shows
    limb_hinges: int  # the most in one limb
    limb_width: int  # that, rounded up for vector instructions
    width: int  # the most unknowns in a quadratic program, rounded up likewise
    constraints: int  # the most rows in one
