"""The size at which a hold is drawn. Its mesh, the limbs on it and the cursor all go by this."""

import numpy as np

from climber.base.terms import Array
from climber.wall.parts.holds import USUAL_SIZES, Hold

# A hold's width, height and depth go with these powers of its size, within these bounds.
GROWTH = np.array([0.25, 0.3, 0.65])
LEAST_GROWN, MOST_GROWN = np.array([0.6, 0.55, 0.3]), np.array([1.6, 1.7, 2.4])


def hold_scale(hold: Hold) -> Array:
    """How much wider, taller and deeper a hold is than the usual one of its kind."""
    return np.asarray(
        np.clip((hold.depth / USUAL_SIZES[hold.kind]) ** GROWTH, LEAST_GROWN, MOST_GROWN)
    )
