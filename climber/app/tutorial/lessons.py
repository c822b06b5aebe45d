"""The tutorial: short lessons, each step of which waits for the player to do the thing."""

import math
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from climber.base.files.reading import shipped
from climber.base.terms import HANDS
from climber.sim.frame import Event, Frame


class StepHistory(NamedTuple):
    """The frame at which a step began, the present frame, and the events between them."""

    first: Frame
    now: Frame
    events: list[Event]


Condition = Callable[[StepHistory], bool]


class Step(NamedTuple):
    """An instruction, and the test of whether it is done. Its keys are actions' names in braces."""

    text: str
    done: Condition
    marks: tuple[tuple[int, str], ...] = ()  # a limb, and a hold to ring for it
    named: bool = True  # whether each ring says whose it is


class Lesson(NamedTuple):
    name: str  # of its wall, and in the saved progress
    title: str
    steps: tuple[Step, ...]
    assisted: bool = True  # whether the feet place themselves
    figures: bool = False  # whether the gauges give every number

    @property
    def path(self) -> Path:
        return shipped("walls") / "lessons" / f"{self.name}.toml"


def _limb_on(limb: int, *holds: str) -> Condition:
    return lambda history: history.now.holds[limb] in holds


def _event(kind: str) -> Condition:
    return lambda history: any(event.kind == kind for event in history.events)


def _left_start(limb: int) -> Condition:
    """The limb has gone from its start to any other hold."""
    return lambda history: (
        (hold := history.now.holds[limb]) is not None
        and (
            not hold.startswith("start") and history.now.hold_kinds[limb] not in ("face", "ground")
        )
    )


def _moved(axis: int, metres: float) -> Condition:
    """The body has gone this far right, up or out."""
    return lambda history: (
        (history.now.com - history.first.com) @ history.now.face[axis] / metres >= 1
    )


def _topped(history: StepHistory) -> bool:
    return history.now.outcome == "topped"


def _a_hand_on(hold: str) -> Condition:
    return lambda history: hold in history.now.holds[:2]


def _shaken_out(history: StepHistory) -> bool:
    gains = history.now.reserves - history.first.reserves
    return any(
        history.now.holds[hand] is None
        and (gains[hand] > 0.004 or history.now.reserves[hand] > 0.97)
        for hand in HANDS
    )


def _turned(history: StepHistory) -> bool:
    return history.now.twist is not None and abs(history.now.hip_twist) > 25


def _looked_round(history: StepHistory) -> bool:
    return abs(math.remainder(history.now.look[0] - history.first.look[0], 360)) > 20


_BOTH_TOP = ((0, "top left"), (1, "top right"))
_FINISH = Step("Now get both hands to the chequered finish.", _topped, _BOTH_TOP)

LESSONS = (
    Lesson(
        "hands",
        "Hands",
        (
            Step(
                "{point} at the ringed hold and press {left_hand}. Your left hand follows "
                "while you hold it, and grabs when you let go.",
                _left_start(0),
                ((0, "left"),),
            ),
            Step(
                "Now the right hand, with {right_hand}. A quick click is enough.",
                _left_start(1),
                ((1, "right"),),
            ),
            _FINISH._replace(
                text="Get both hands to the chequered finish, one at a time. "
                "Your feet follow by themselves."
            ),
        ),
    ),
    Lesson(
        "feet",
        "Feet",
        (
            Step(
                "Here the feet are up to you. Press {left_foot} on the ringed chip.",
                _left_start(2),
                ((2, "left"),),
            ),
            Step("Now the right foot, with {right_foot}.", _left_start(3), ((3, "right"),)),
            _FINISH._replace(
                text="Higher feet give a higher reach. Get both hands to the finish. "
                "On other walls, {assist} switches the foot assist off and on."
            ),
        ),
        assisted=False,
    ),
    Lesson(
        "body",
        "Moving the body",
        (
            Step("Hold {up} to pull up. More holds get a dot: they are in reach.", _moved(1, 0.12)),
            Step("Hold {left} to shift your weight to the left.", _moved(0, -0.1)),
            Step("And {right} to shift it to the right.", _moved(0, 0.1)),
            Step("Hold {down} to sink on straight arms, which tires them least.", _moved(1, -0.1)),
            Step(
                'Hold "{right_hip_in}" to turn your right hip to the wall, or "{left_hip_in}" for '
                "the left. Side on, you reach far with the other arm straight. "
                "A turn lasts one move.",
                _turned,
            ),
            _FINISH._replace(text="Pull up with {up} again, and get both hands to the finish."),
        ),
    ),
    Lesson(
        "joules",
        "The joule gauges",
        (
            Step(
                "Each shoulder and hip has some joules for each tick. 'Cancel' holds you "
                "still and 'pursue' moves you. Pull up with {up}, and watch them below.",
                _moved(1, 0.1),
            ),
            Step(
                "A jug leaves a shoulder its whole budget. Take the ringed crimp, "
                "and watch the right shoulder.",
                _a_hand_on("crimp"),
                ((1, "crimp"),),
            ),
            _FINISH._replace(
                text="Less than 1 J is left of its 24: poor holds make you slow. "
                "Go on to the finish. "
                "On any wall, {figures} shows these figures."
            ),
        ),
        figures=True,
    ),
    Lesson(
        "grip",
        "Grip and position",
        (
            Step(
                "A hold is only good when pulled the right way. Take the ringed sidepull "
                "with your right hand.",
                _limb_on(1, "sidepull"),
                ((1, "sidepull"),),
            ),
            Step(
                "Lean away from it with {left}, and see its capacity more than double. "
                "A load past the capacity means a slip.",
                _moved(0, -0.08),
            ),
            Step(
                "Bring your hips in with {hips_in}, and watch the load on your hands fall.",
                _moved(2, -0.06),
            ),
            Step("Hips out, with {hips_out}, puts it back on your hands.", _moved(2, 0.06)),
            _FINISH,
        ),
        figures=True,
    ),
    Lesson(
        "rest",
        "Resting",
        (
            Step(
                "Small holds on a steep wall pump your forearms. Pull up with {up}, "
                "and watch the pump bars fill.",
                lambda history: bool(history.now.reserves.min() < 0.96),
            ),
            Step(
                "Get to the ringed jugs, with both hands.",
                lambda history: history.now.hold_kinds[:2] == ("jug", "jug"),
                ((0, "left"), (1, "right")),
            ),
            Step(
                "Let one hand hang, with {let_go_left} or {let_go_right}, until its pump eases.",
                _shaken_out,
            ),
            Step("{chalk} dips it in the chalk, for more friction.", _event("chalked")),
            _FINISH,
        ),
    ),
    Lesson(
        "dyno",
        "Dynos",
        (
            Step(
                "The finish is out of reach. {point} at it and press {dyno}: "
                "you sink, jump and catch.",
                lambda history: _event("launch")(history) and _a_hand_on("top")(history),
                ((0, "top"),),
                named=False,
            ),
            Step("Hang on, with both hands.", _topped),
        ),
    ),
    Lesson(
        "foot",
        "On foot",
        (
            Step("Look around with {look}.", _looked_round),
            Step(
                "Run with {move}.",
                lambda history: math.dist(history.first.com, history.now.com) > 2,
            ),
            Step("Jump with {jump}.", _event("jump")),
            Step(
                "Go to the holds on the shed, and pull on with {pull_on}.",
                lambda history: history.now.state == "climb" or _topped(history),
            ),
            Step("Hold {up} to mantle over the top, and walk into the light.", _topped),
        ),
    ),
)
