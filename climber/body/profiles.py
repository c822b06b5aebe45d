"""The shipped climbers, and how each build differs from the URDF's."""

import tomllib
from typing import NamedTuple

from climber.base.files.reading import shipped

_FILE = tomllib.loads((shipped("models") / "profiles.toml").read_text(encoding="utf-8"))
PROFILES: dict[str, dict[str, object]] = _FILE["profiles"]
BUILDS = tuple(_FILE["builds"])
FIGURES = tuple(next(iter(PROFILES.values())))  # what every profile gives

_ARM = ("upper_arm", "forearm", "hand")
_STACKED = ("head", "trunk", "thigh", "shank")  # these add up to the height
_TRUNK_PARTS = ("pelvis", "abdomen", "chest", "girdle")
_UPWARD = ("head", "trunk")  # the URDF has these from their lower end


class Proportion(NamedTuple):
    """A segment's figures over the URDF's."""

    mass: float = 1.0
    length: float = 1.0
    centre: float = 1.0  # of the distance from its joint to its centre of mass


def proportion(part: str, build: str, span: float) -> Proportion:
    """For a part of the URDF, by its name. ``span`` lengthens the arms."""
    segment = part.removeprefix("left_").removeprefix("right_")
    if segment in _TRUNK_PARTS:
        whole = proportion("trunk", build, span)
        return whole._replace(centre=whole.length)
    if segment not in _FILE["builds"][build]:
        return Proportion()
    mass, length, centre = _FILE["builds"][build][segment]
    usual_mass, usual_length, usual_centre = _FILE["builds"]["male"][segment]
    if segment in _UPWARD:
        centre = 100 - centre
        usual_centre = 100 - usual_centre
    stretch = length / usual_length * (span if segment in _ARM else 1.0)
    return Proportion(mass / usual_mass, stretch, stretch * centre / usual_centre)


def extra_height(build: str) -> float:
    """Metres that a build's segments add to the URDF's height."""
    own = _FILE["builds"][build]
    usual = _FILE["builds"]["male"]
    return float(sum(own[segment][1] - usual[segment][1] for segment in _STACKED)) / 1000
