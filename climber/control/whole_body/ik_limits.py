"""How near the real body and the target pose may come to their stops, the wall and themselves."""

import numpy as np

from climber.base.terms import Array
from climber.body.model import BodyModel
from climber.control.whole_body.ik import IkLimits


def _ik_limits(
    model: BodyModel, inset: float, bends: tuple[float, float], trunk: float, limb: float
) -> tuple[Array, Array]:
    """The hinges' ranges and the shapes' margins. ``bends`` are the least of elbow and knee."""
    ranges = model.stops + np.radians(inset) * np.array([1, -1])
    ranges[model.bend_hinges, 0] = np.radians(np.repeat(bends, 2))
    margins = np.where(model.trunk_shapes, trunk, limb)
    margins[np.isin(model.shape_links, model.tip_links)] = 0.004
    return ranges, margins


def body_ik_limits(model: BodyModel) -> IkLimits:
    """The real body's limits, which leave little margin. A limb never quite locks straight."""
    ranges, margins = _ik_limits(model, 1.0, (7, 9), 0.005, 0.005)
    return IkLimits(
        model.sizes,
        ranges=ranges,
        margins=margins,
        self_margin=0.002,
        approach=0.3,
        stride=0.4,
        escape=1e-3,
    )


def launch_ik_limits(model: BodyModel) -> IkLimits:
    """A dyno's limits. It straightens its joints fully, and throws its hands clear of the wall."""
    limits = body_ik_limits(model)
    arms = np.isin(model.shape_links, model.tip_links[:2])
    limits.approach = 0.8
    limits.margins[arms] = 0.035
    limits.escape = 0.02
    return limits


def target_ik_limits(model: BodyModel) -> IkLimits:
    """The target pose's limits, which are tighter, so that the body can always get to it."""
    ranges, margins = _ik_limits(model, 3.0, (13, 20), 0.06, 0.02)
    return IkLimits(
        model.sizes,
        ranges=ranges,
        margins=margins,
        self_margin=0.005,
        approach=0.7,
        stride=0.5,
        escape=3.0,
    )
