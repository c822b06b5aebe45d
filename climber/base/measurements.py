"""Reads a length or a mass as people write it: ``1.63``, ``163cm``, ``5'4"`` or ``125 lb``."""

import re
from collections.abc import Mapping

from climber.base.errors import InputError
from climber.base.values import Check, Number, fold_id, show

INCH = 0.0254  # m
METRES: Mapping[str, float] = {
    **dict.fromkeys(("m", "metres", "meters"), 1.0),
    **dict.fromkeys(("cm", "centimetres", "centimeters"), 0.01),
    **dict.fromkeys(("mm", "millimetres", "millimeters"), 0.001),
    **dict.fromkeys(("in", "inch", "inches", '"'), INCH),
}
POUND = 0.45359237  # kg
KILOGRAMS = {"kg": 1.0, "lb": POUND, "lbs": POUND}

_MEASUREMENT = re.compile(r"([-+]?(?:\d+[.,]?\d*|\.\d+)) ?(\D*)")
_FOOT_MARK = "['\N{RIGHT SINGLE QUOTATION MARK}\N{PRIME}]"
_FEET_AND_INCHES = re.compile(
    rf"(\d\d?) ?(?:{_FOOT_MARK}|ft) ?(\d\d?(?:\.\d+)?)? ?(?:{_FOOT_MARK}{{2}}|[\"”]|in)?"
)


def length(limits: Number) -> Check[float]:
    """A check for a length. A bare number is in the unit of ``limits``."""
    units = {unit: metres / METRES[limits.unit] for unit, metres in METRES.items()}

    def check(text: object) -> float:
        if match := _FEET_AND_INCHES.fullmatch(fold_id(str(text))):
            inches = 12 * int(match[1]) + float(match[2] or 0)
            return limits(inches * INCH / METRES[limits.unit])
        return _converted(text, limits, units, "cm or in")

    return check


def mass(limits: Number) -> Check[float]:
    """A check for a mass. A bare number is kilograms."""
    return lambda text: _converted(text, limits, KILOGRAMS, "lb")


def _converted(text: object, limits: Number, units: Mapping[str, float], others: str) -> float:
    match = _MEASUREMENT.fullmatch(fold_id(str(text)).replace("−", "-"))
    if not match or (match[2] and match[2] not in units):
        raise InputError(f"must be a number of {limits.unit}, or of {others}, not {show(text)}")
    try:
        return limits(float(match[1].replace(",", ".")) * units.get(match[2], 1.0))
    except InputError as cause:
        raise InputError(f"{cause}; for {others}, write that after the number") from None
