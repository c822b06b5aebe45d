"""The styles in which a hand move can be made, and which one to try next."""

from typing import NamedTuple

import numpy as np

from climber.base.terms import Vector
from climber.base.vectors import vector
from climber.solver.model.foot_choice import IN_REACH

NEW_STYLE_CHANCE = 0.3  # of varying a standard style, and not the one that came nearest
DYNO_CHANCES = (0.3, 0.7)  # of that being a dyno, for a hold within reach and for one beyond it
OUT_OF_REACH = 0.08  # m of shortfall


class MoveStyle(NamedTuple):
    """One way of making a hand move. Lengths are in metres, as right, up and out."""

    jump: str = ""  # "one" or "both" hands, for a dyno
    wait: int = 0  # ticks before it, for a gust to pass
    set_up: Vector = (0.0, 0.0, 0.0)  # a shift that comes to rest first
    throw: float = 1.0  # the share of the way to the end of the move, shifted with both hands on
    beyond: Vector = (0.0, 0.0, 0.0)  # and further than that
    stretch: float = 0.0  # past the hold that the hand is aimed at first, to tilt the trunk
    lead: float = 0.15  # that the body still has to go when the hand leaves


THROWN = MoveStyle(beyond=(0.0, 0.05, -0.1), lead=0.13)
STRETCHED = MoveStyle(stretch=0.12)
WOUND_UP = MoveStyle(set_up=(0.0, -0.2, 0.0), beyond=(0.0, 0.15, -0.15), stretch=0.2, lead=0.25)
PLAIN = MoveStyle(throw=0.0)  # the body leans and turns by itself
DYNO = MoveStyle(jump="one")  # or a deadpoint, for a hold within reach
CLOSE_DYNO = MoveStyle(jump="one", set_up=(0.0, 0.0, -0.3))
DOUBLE_DYNO = MoveStyle(jump="both")
_REACHES = (PLAIN, THROWN, STRETCHED, WOUND_UP)
_JUMPS = (DYNO, CLOSE_DYNO, DOUBLE_DYNO)


def next_style(
    tries: int, shortfall: float, nearest: MoveStyle | None, random: np.random.Generator
) -> MoveStyle:
    """The style for the next try: a standard one at first, and then random variations.

    ``shortfall`` is the metres by which the hold is out of static reach. ``nearest`` is the style
    that has come nearest, if any has been tried.
    """
    beyond = shortfall > OUT_OF_REACH
    firsts = _JUMPS if beyond else (PLAIN, DYNO, STRETCHED if shortfall > IN_REACH else THROWN)
    if tries < len(firsts):
        return firsts[tries]
    if nearest and random.random() > NEW_STYLE_CHANCE:
        return vary(nearest, random, 1.0)
    ideas = _JUMPS if random.random() < DYNO_CHANCES[beyond] else _REACHES
    return vary(ideas[random.integers(len(ideas))], random, 1.0)


def vary(style: MoveStyle, random: np.random.Generator, size: float) -> MoveStyle:
    """A random style near this one. ``size`` scales the change, and is 1 as a rule."""

    def near(values: Vector, spreads: Vector) -> Vector:
        return vector(random.normal(values, size * np.array(spreads)).round(3))

    if style.jump or any(style.set_up) or random.random() < 0.3:
        style = style._replace(set_up=near(style.set_up, (0.1, 0.1, 0.08)))
    return style._replace(
        beyond=near(style.beyond, (0.07, 0.06, 0.06)),
        stretch=max(0.0, style.stretch + random.normal(0, 0.07 * size)),
        lead=style.lead * random.lognormal(0, 0.35 * size),
    )
