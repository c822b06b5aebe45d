"""The styles in which a hand move can be made, and which one to try next."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from climber.base.terms import Vector
from climber.base.vectors import vector

NEW_STYLE_CHANCE = 0.3  # of varying a standard style, and not the one that came nearest
DYNO_CHANCES = (0.3, 0.85)  # of that being a dyno, for a hold within reach and for one beyond it
TWIST_SPREAD = 20.0  # degrees
SURE_STYLES = 2  # standard ones, before a near miss is followed up
STEEP = 0.3  # the sine of the overhang, past which a body with no feet on swings out
SLAB = -0.3  # and under which the hips go out for a step on rock, or the knee meets its ledges
NEAR_MISS = 0.12  # m
OUT_OF_REACH = 0.08  # m of shortfall


class MoveStyle(NamedTuple):
    """One way of making a hand move. Lengths are in metres, as right, up and out."""

    jump: str = ""  # "one" or "both" hands, for a dyno
    wait: int = 0  # ticks before it, for a gust to pass
    twist: float | None = None  # degrees that the reaching side's hip is turned in first
    set_up: Vector = (0.0, 0.0, 0.0)  # a shift that comes to rest first
    throw: float = 1.0  # the share of the way to the end of the move, shifted with both hands on
    beyond: Vector = (0.0, 0.0, 0.0)  # and further than that
    stretch: float = 0.0  # past the hold that the hand is aimed at first, to tilt the trunk
    lead: float = 0.15  # that the body still has to go when the hand leaves


THROWN = MoveStyle(beyond=(0.0, 0.05, -0.1), lead=0.13)
RISING = MoveStyle(beyond=(0.0, 0.0, -0.1), lead=0.04)  # both hands pull nearly all the way
TURNED = MoveStyle(twist=55.0, throw=0.0)  # a backstep over a low foot, or a drop knee
STRETCHED = MoveStyle(stretch=0.12)
WOUND_UP = MoveStyle(set_up=(0.0, -0.2, 0.0), beyond=(0.0, 0.15, -0.15), stretch=0.2, lead=0.25)
PLAIN = MoveStyle(throw=0.0)  # the body leans and turns by itself
DYNO = MoveStyle(jump="one")  # or a deadpoint, for a hold within reach
CLOSE_DYNO = MoveStyle(jump="one", set_up=(0.0, 0.0, -0.3))
SQUARE_DYNO = MoveStyle(jump="one", twist=0.0)
TURNED_DYNO = MoveStyle(jump="one", twist=40.0)
DOUBLE_DYNO = MoveStyle(jump="both")
_REACHES = (PLAIN, RISING, THROWN, STRETCHED, TURNED, WOUND_UP)
_STATIC_FIRST = (PLAIN, RISING, STRETCHED, TURNED, DYNO, SQUARE_DYNO, CLOSE_DYNO)
_THROWS = (SQUARE_DYNO, DYNO, TURNED_DYNO, CLOSE_DYNO)
_JUMPS = (DYNO, SQUARE_DYNO, TURNED_DYNO, CLOSE_DYNO, DOUBLE_DYNO)


class StepStyle(NamedTuple):
    """One way of making a step."""

    lean: Vector | None = None  # m past the easiest place for it, that the body goes first
    rises: bool = False  # whether the hips first come up to where the step is low for them
    alone: bool = False  # whether the other foot comes off first, if it would hold the hips back
    walks: bool = False  # whether the other foot first steps up, for the same reason
    twist: float | None = None  # degrees that the stepping side's hip is turned in first
    cut_ticks: int = 0  # for which both feet first hang free, as the body swings out


LEANING_STEP = StepStyle(lean=(0.0, 0.1, 0.15), alone=True)
RISING_STEP = StepStyle(rises=True)
WALKING_STEP = StepStyle(rises=True, walks=True)
TURNED_STEP = StepStyle(rises=True, twist=40.0)
CUTTING_STEP = StepStyle(cut_ticks=40)
CUT_TICKS = (15, 70)  # the range that is tried after a failure
LEAN_SPREAD = (0.1, 0.1, 0.08)  # m, the standard deviation for a step that has failed


def step_styles(
    is_high: bool, is_steep: bool, is_slab: bool, failures: int, random: np.random.Generator
) -> list[StepStyle]:
    """The styles in which to try a step, in order."""
    if failures:
        lean = vector(random.normal((0.0, 0.12, 0.12), LEAN_SPREAD))
        ideas = [StepStyle(lean=lean, alone=random.random() < 0.5)]
        if is_steep:
            twist = float(round(random.normal(0, 2 * TWIST_SPREAD)))
            ideas.append(StepStyle(lean=lean, twist=twist))
            ideas.append(StepStyle(cut_ticks=int(random.integers(*CUT_TICKS))))
        return [ideas[random.integers(len(ideas))]]
    if is_steep:
        firsts = [RISING_STEP, TURNED_STEP] if is_high else [StepStyle(), LEANING_STEP]
        return [*firsts, CUTTING_STEP]
    if is_slab:
        return [LEANING_STEP, RISING_STEP]
    if is_high:
        return [RISING_STEP, WALKING_STEP, LEANING_STEP]
    return [StepStyle(), LEANING_STEP, RISING_STEP]


def next_style(
    misses: Mapping[MoveStyle, float],
    shortfall: float,
    static_miss: float | None,
    random: np.random.Generator,
) -> MoveStyle:
    """The style for the next try with some feet: standard ones at first, and then variations.

    ``misses`` has the metres by which each style has missed with these feet, and ``static_miss``
    the least of any static try at the move. ``shortfall`` is how far the hold is out of reach.
    """
    beyond = shortfall > OUT_OF_REACH
    is_far = static_miss is not None and static_miss > NEAR_MISS
    standard = _JUMPS if beyond else _THROWS if is_far else _STATIC_FIRST
    untried = [style for style in standard if style not in misses]
    nearest = min(misses, key=misses.__getitem__, default=None)
    follows_up = len(misses) > SURE_STYLES and len(misses) % 2 and min(misses.values()) < NEAR_MISS
    if untried and not follows_up:
        return untried[0]
    if nearest and (follows_up or random.random() > NEW_STYLE_CHANCE):
        return vary(nearest, random)
    jumps = _JUMPS if beyond else _THROWS
    ideas = jumps if random.random() < DYNO_CHANCES[beyond or is_far] else _REACHES
    return vary(ideas[random.integers(len(ideas))], random)


def vary(style: MoveStyle, random: np.random.Generator) -> MoveStyle:
    """A random style near this one."""

    def near(values: Vector, spreads: Vector) -> Vector:
        return vector(random.normal(values, spreads).round(3))

    if style.jump or any(style.set_up) or random.random() < 0.3:
        style = style._replace(set_up=near(style.set_up, (0.1, 0.1, 0.08)))
    if style.twist is not None:
        style = style._replace(twist=float(round(random.normal(style.twist, TWIST_SPREAD))))
    return style._replace(
        beyond=near(style.beyond, (0.07, 0.06, 0.06)),
        stretch=max(0.0, style.stretch + random.normal(0, 0.07)),
        lead=style.lead * random.lognormal(0, 0.35),
    )
