"""One climber's grips: by the built-in model, or by a user's model in its place."""

from collections.abc import Callable
from typing import NamedTuple, TypeAlias

import numpy as np

from climber.base.terms import FEET, LIMBS, Array
from climber.body.grip import Grip, foot_grip, hand_grip
from climber.wall.contact_site import ContactSite


class Contact(NamedTuple):
    """The input of a grip model. Vectors are in world axes, with the wall at rest."""

    limb: str
    use: str  # hand, edge, heel or toe
    kind: str  # a kind of hold, or face, rock, ledge or ground
    friction: float  # as a multiple of usual rock's
    normals: Array  # (n, 3) out of each surface that the limb bears on
    depths: Array  # (n,) m of each
    out: Array  # out of the wall
    fingers: float  # body weights that one fresh hand holds on 20 mm
    chalk: float  # 0 to 1
    directions: Array  # (26, 3) unit vectors
    usual: Array  # (26,) the built-in model's limit along each, in body weights


GripModel: TypeAlias = Callable[[Contact], Array]  # it gives the limits


class Grips(NamedTuple):
    fingers: float
    model: GripModel | None = None

    def on(self, limb: int, site: ContactSite, use: str = "edge", chalk: float = 1.0) -> Grip:
        """A fresh limb's grip. ``use`` is only for a foot, and ``chalk`` only for a hand."""
        is_foot = limb in FEET
        usual = foot_grip(site, use) if is_foot else hand_grip(site, self.fingers, chalk)
        if self.model is None:
            return usual
        contact = Contact(
            LIMBS[limb],
            use if is_foot else "hand",
            site.kind,
            site.friction,
            np.reshape([normal for normal, _ in site.bearings], (-1, 3)),
            np.array([depth for _, depth in site.bearings]),
            site.surface_axes[2],
            self.fingers,
            0.0 if is_foot else chalk,
            usual.directions.copy(),
            usual.limits.copy(),
        )
        grip = usual._replace(limits=self.model(contact))
        return grip._replace(strength=usual.strength * grip.limits.max() / usual.limits.max())
