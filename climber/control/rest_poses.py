"""The angles that each hinge tends to, and its muscle tone and damping, by the hinge's name."""

import re
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from climber.base.compiled import Struct, bools, floats
from climber.base.terms import Array, Flags
from climber.body.anatomy import role_of
from climber.body.model import BodyModel

CHALKING_TONE = 12.0  # times the tone, in an arm that goes for the chalk bag
CHALK_TICKS = 56  # that a hand spends getting to the bag and in it
USUAL_MASS = 70.0  # kg, of the body that the damping is given for


class _Row(NamedTuple):
    """Angles are in degrees. ``RestPoses`` says what each column is."""

    climbing: float
    drawn_in: float
    hanging: float
    weight: float
    tone: float
    damping: float
    hanging_damping: float
    yield_damping: float
    chalking: tuple[float, float] = (0, 0)
    rhythm: float = 0


# On the wall the elbows are down and a little out, the knees turned out, and the heels level.
_ROWS = {
    "shoulder_raise": _Row(90, 75, 12, 0.02, 0.03, 0.5, 1.5, 12, (-55, -55)),
    "shoulder_spread": _Row(-10, 45, 6, 0.3, 0.03, 0.5, 1.5, 12, (50, 45)),
    "shoulder_twist": _Row(35, 25, 10, 1, 0.02, 0.3, 0.3, 4, (30, -30)),
    "elbow": _Row(70, 100, 25, 0.02, 0.04, 0.4, 0.5, 14, (20, 80)),
    "hip_flex": _Row(45, 20, 12, 0.02, 0.05, 1.0, 6, 20),
    "hip_spread": _Row(35, 30, 7, 0.5, 0.08, 1.0, 6, 20),
    "hip_twist": _Row(25, 20, 12, 1, 0.05, 0.6, 1, 6),
    "knee": _Row(60, 100, 25, 0.05, 0.04, 0.8, 2.5, 30),
    "ankle": _Row(-10, -10, -25, 1, 0.02, 0.3, 0.3, 8),
    "shrug": _Row(0, 0, 0, 0.025, 0, 2.0, 0, 4, rhythm=36),
    "spine_bend": _Row(0, 0, 0, 0.5, 0, 4.0, 0, 30),
    "spine_flex": _Row(0, 0, 0, 0.4, 0, 4.0, 0, 30),
    "spine_twist": _Row(0, 0, 0, 0.25, 0, 2.0, 0, 10),
}
_PRESSING = {"shoulder_raise": -20, "shoulder_spread": -55, "shoulder_twist": 80, "elbow": 65}
_OTHER_IN_LIMB = _Row(0, 0, 0, 30, 0.05, 0.2, 0.2, 2)
_OTHER_IN_TRUNK = _Row(0, 0, 0, 1, 0, 4.0, 0, 10)


class RestPoses(Struct):
    """A value for each hinge of a body. Angles are in radians."""

    climbing: Array = floats("hinges")  # the usual angle on the wall
    weights: Array = floats("hinges")  # the cost of leaving that. It is low where the tip decides.
    rhythm: Array = floats("hinges")  # that a shoulder girdle adds as its arm goes overhead
    ankles: Flags = bools("hinges")
    pressing: Array = floats("hinges")  # with the palms on a ledge under the shoulders
    drawn_in: Array = floats("hinges")  # out to the side and folded: the way round an obstacle
    hanging: Array = floats("hinges")  # of a free limb
    chalking: Array = floats(2, "hinges")  # an arm goes back round the hip, then into the bag
    tone: Array = floats("hinges")  # N·m for each radian from that, in a limb that hangs
    # Viscous damping of the joints' tissue, in N·m·s/rad before ``torque_scale``.
    damping: Array = floats("hinges")
    hanging_damping: Array = floats("hinges")  # more, in a limb that hangs relaxed
    yield_damping: Array = floats("hinges")  # more, in one too weak to hold
    torque_scale: float = floats()  # the body's mass times its size, over the usual body's


@lru_cache(maxsize=32)
def rest_poses(model: BodyModel) -> RestPoses:
    kinds = [re.sub("^(left|right)_", "", name) for name in model.hinge_names]
    rows = [
        _ROWS.get(kind, _OTHER_IN_TRUNK if i in model.trunk_hinges else _OTHER_IN_LIMB)
        for i, kind in enumerate(kinds)
    ]
    pressing = [_PRESSING.get(kind, row.climbing) for kind, row in zip(kinds, rows, strict=True)]
    columns = {name: np.array(column) for name, *column in zip(_Row._fields, *rows, strict=True)}
    rest = RestPoses(
        model.sizes,
        climbing=np.radians(columns["climbing"]),
        weights=columns["weight"],
        rhythm=np.radians(columns["rhythm"]),
        ankles=[role_of(name) == "ankle" for name in model.hinge_names],
        pressing=np.radians(pressing),
        drawn_in=np.radians(columns["drawn_in"]),
        hanging=np.radians(columns["hanging"]),
        chalking=np.radians(columns["chalking"]).T,
        tone=columns["tone"] * model.strengths.mean(axis=1),
        damping=columns["damping"],
        hanging_damping=columns["hanging_damping"],
        yield_damping=columns["yield_damping"],
        torque_scale=model.own_mass / USUAL_MASS * model.scale,
    )
    for hinge, damping in model.given_damping.items():
        rest.damping[hinge] = damping
    return rest
