"""The player's own measurements, and their file."""

import json
from dataclasses import asdict
from typing import NamedTuple

from climber.app.saves.saved_file import check_format
from climber.base.errors import InputError
from climber.base.files.toml_tables import parse_toml
from climber.base.values import Number, flag
from climber.sim.own_measurements import CHECKS, Measurements

FORMAT = 1
DIGITS = 4  # after the point, so that no number is written with an exponent


class OwnBody(NamedTuple):
    measurements: Measurements | None = None  # until the player has entered them
    in_use: bool = True  # on the player's own walls

    @property
    def used(self) -> Measurements | None:
        return self.measurements if self.in_use else None


def parse_own_body(text: str, source: str) -> OwnBody:
    top = parse_toml(text, source)
    check_format(top.get("format", Number(1, 1e6).whole, FORMAT), FORMAT, source)
    top.allow("format", "in_use", *CHECKS)
    wanted = [name for name in CHECKS if name in top or name in ("height", "mass")]
    measurements = Measurements(**{name: top.need(name, CHECKS[name]) for name in wanted})
    if not measurements.has_strength:
        raise InputError(f"{source}: needs a grade, a hang_load or a longest_hang")
    return OwnBody(measurements, top.get("in_use", flag, True))


def own_body_text(body: OwnBody) -> str:
    assert body.measurements
    values = {"format": FORMAT, "in_use": body.in_use, **asdict(body.measurements)}
    lines = (
        f"{name} = {json.dumps(round(value, DIGITS) if isinstance(value, float) else value)}\n"
        for name, value in values.items()
        if value is not None
    )
    return f"# The game writes this file afresh whenever your body changes.\n{''.join(lines)}"
