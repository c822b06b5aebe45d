"""What a route was set from. It is kept in the route's description, so that it can be shared."""

import re
from dataclasses import replace
from typing import NamedTuple

from climber.solver.setting.route_setter import set_route
from climber.wall.model import Wall

_NUMBER = r"(-?\d{1,9}(?:\.\d+)?(?:e-\d+)?)"
_WORDS = re.compile(
    rf"Set from seed (\d{{1,12}}) at {_NUMBER} degrees, with hardness {_NUMBER} over {_NUMBER} m"
)


class Recipe(NamedTuple):
    """The arguments of ``set_route``."""

    seed: int
    overhang: float
    hardness: float
    length: float

    @classmethod
    def in_description(cls, description: str) -> "Recipe | None":
        if match := _WORDS.search(description):
            return cls(int(match[1]), float(match[2]), float(match[3]), float(match[4]))
        return None

    def route(self) -> Wall:
        """The route, with this recipe as its description."""
        seed, overhang, hardness, length = self
        description = (
            f"Set from seed {seed} at {overhang:.12g} degrees, "
            f"with hardness {hardness:.12g} over {length:.12g} m."
        )
        wall = set_route(seed, float(overhang), hardness, length)
        return replace(wall, description=description)
