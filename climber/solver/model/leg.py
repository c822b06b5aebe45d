"""A few metres of a climb that is too long to search whole."""

from typing import NamedTuple

from climber.wall.parts.routes import Route

MANTLE_FROM = 0.33  # m under a ledge, that both hands must be above


class Leg(NamedTuple):
    """It ends with both hands above a height, or else standing on a ledge at that height."""

    top: float  # m
    xs: tuple[float, float]  # the rock between these is surveyed
    to_ledge: bool = False
    bold: bool = False  # whether poor holds and long moves are planned too

    @property
    def route(self) -> Route:
        return Route(finish_height=self.top - MANTLE_FROM * self.to_ledge)
