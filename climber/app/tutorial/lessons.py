"""The tutorial: short lessons, each step of which waits for the player to do the thing."""

import math
from pathlib import Path
from typing import NamedTuple

from climber.app.tutorial import conditions as did
from climber.app.tutorial.conditions import Condition
from climber.base.files.reading import shipped
from climber.sim.settings import Settings


class Step(NamedTuple):
    """An instruction, and the test of whether it is done. Its keys are actions' names in braces."""

    text: str
    done: Condition
    marks: tuple[tuple[int, str], ...] = ()  # a limb, and a hold to ring for it
    named: bool = True  # whether each ring says whose it is
    needs: Condition | None = None  # what the step before set up; without it, that one comes back
    assisted_text: str = ""  # in place of the text, with the dyno assist on


class Lesson(NamedTuple):
    name: str  # of its wall, and in the saved progress
    title: str
    steps: tuple[Step, ...]
    assisted: bool = True  # whether the feet place themselves
    bars: tuple[str, ...] = ()  # those of the gauges that have been taught by now
    moral: str = ""  # shown at its end
    pace_of_fatigue: float = 1  # times the usual, at which the climber tires and recovers

    @property
    def settings(self) -> Settings:
        body = Settings().body
        times = {"body.endurance": body.endurance, "body.recovery": body.recovery}
        return Settings().override({key: s / self.pace_of_fatigue for key, s in times.items()})

    @property
    def path(self) -> Path:
        return shipped("walls") / "lessons" / f"{self.name}.toml"


_BOTH_TOP = ((0, "top left"), (1, "top right"))
_FINISH = Step("Now get both hands to the chequered finish.", did.topped, _BOTH_TOP)

_HANDS = (
    Step(
        "{point} at the ringed hold and press {left_hand}. Your left hand follows "
        "while you hold it, and grabs when you let go.",
        did.left_start(0),
        ((0, "left"),),
    ),
    Step(
        "Now the right hand, with {right_hand}. A quick click is enough.",
        did.left_start(1),
        ((1, "right"),),
    ),
    _FINISH._replace(
        text="Get both hands to the chequered finish, one at a time. "
        "Your feet follow by themselves."
    ),
)
_FEET = (
    Step(
        "Here the feet are up to you. Press {left_foot} on the ringed foothold.",
        did.left_start(2),
        ((2, "left"),),
    ),
    Step("Now the right foot, with {right_foot}.", did.left_start(3), ((3, "right"),)),
    _FINISH._replace(text="Higher feet give a higher reach. Get both hands to the finish."),
)
_BODY = (
    Step("Hold {up} to pull up. More holds get a dot: they are in reach.", did.held("up")),
    Step("Hold {left} to shift your weight to the left.", did.held("left")),
    Step("And {right} to shift it to the right.", did.held("right")),
    Step("Hold {down} to sink on straight arms, which tires them least.", did.held("down")),
    _FINISH._replace(text="Pull up with {up} again, and get both hands to the finish."),
)
_CAMERA = (
    Step("{orbit} to see the climber from the side.", lambda history: history.camera[0] > 0.6),
    Step(
        "From here you see how far out you hang. Hold {hips_in} to bring the hips in, "
        "which puts your weight on your feet.",
        did.held("hips_in"),
    ),
    Step("Zoom out to see the whole route, with {zoom}.", lambda history: history.camera[1] < 0.8),
    Step(
        "{recentre} puts the camera back behind you.",
        lambda history: math.dist(history.camera, (0, 1)) < 0.1,
    ),
    _FINISH,
)
_TURN = (
    Step(
        'On a steep wall, reach side on. Hold "{right_hip_in}" until your right hip '
        "is to the wall.",
        did.hip_in(1),
    ),
    Step(
        "Now send the right hand to the ringed hold. Side on, the left arm has less to pull.",
        did.happened("grab", 1),
        ((1, "right"),),
        needs=did.is_turning,
    ),
    Step(
        'A turn lasts one move. Hold "{left_hip_in}" to bring the left hip in.',
        did.hip_in(-1),
    ),
    Step(
        "Send the left hand to the finish.",
        did.happened("grab", 0),
        ((0, "top left"),),
        needs=did.is_turning,
    ),
    _FINISH._replace(
        text="Now the right hand. The hips come square by themselves. If they stay side on, "
        'hold "{right_hip_in}" to turn them back.'
    ),
)
_JOULES = (
    Step(
        "Every move is paid for in joules. The bars below show what each limb has to spend, "
        "and refill as it stops. Pull up with {up}: on big holds there is plenty.",
        did.held("up"),
    ),
    Step(
        "The ringed hold is a crimp: an edge for the fingertips. "
        "Take it, and watch that hand's joules bar shrink.",
        did.a_hand_on("crimp"),
        ((0, "crimp"),),
    ),
    Step(
        "Sink with {down}, and pull up again with {up}. On so small a hold, "
        "the arm soon runs out of joules, and the body moves slowly.",
        did.both(did.held("down", 0.3), did.held("up")),
        needs=did.a_hand_on("crimp"),
    ),
    Step(
        "Now choose. The red crimps are the short way to the finish, but leave you weak. "
        "The big green holds, called jugs, are the long way, and leave you strong.",
        did.a_hand_on_one_of("second crimp", "third crimp", "second jug", "third jug"),
        ((0, "second crimp"), (1, "second jug")),
        named=False,
    ),
    Step("Go on to the finish, and watch the joules bars as you do.", did.topped),
)
_GRIP = (
    Step(
        "A hold is only good when pulled the right way. The ringed one faces sideways, "
        "so it is a sidepull. Take it with your right hand.",
        did.limb_on(1, "sidepull"),
        ((1, "sidepull"),),
    ),
    Step(
        "Lean away from it with {left}, and watch the right hand's load bar. "
        "If that bar fills, the hand slips.",
        did.held("left"),
        needs=did.limb_on(1, "sidepull"),
    ),
    Step("Hips out, with {hips_out}, puts more load on your hands.", did.held("hips_out")),
    Step("Hips in, with {hips_in}, takes it off them.", did.held("hips_in")),
    _FINISH,
)
_REST = (
    Step(
        "Small holds tire the forearms, which climbers call pump. A pumped hand holds less. "
        "Hold {up}, and watch the pump bars fill. In this lesson they do so five times as fast.",
        did.both(did.held("up"), did.pumped),
    ),
    Step(
        "Get to the ringed jugs, with both hands.",
        lambda history: history.now.hold_kinds[:2] == ("jug", "jug"),
        ((0, "left"), (1, "right")),
    ),
    Step(
        "Let one hand hang, with {let_go_left} or {let_go_right}, until its pump eases.",
        did.shaken_out,
    ),
    Step("{chalk} dips it in the chalk, for more friction.", did.happened("chalked")),
    _FINISH,
)
_HOOKS = (
    Step(
        "A foot can pull like a hand, if it hooks. Hang your right heel on the ringed jug: "
        "{right_heel}.",
        did.hooked("heel"),
        ((3, "heel"),),
    ),
    Step(
        "The heel holds you in. Send the right hand to the ringed hold.",
        did.happened("grab", 1),
        ((1, "right"),),
        needs=did.hooked("heel"),
    ),
    Step(
        "A toe hooks further off, and stops a swing. On the ringed hold, {left_toe}.",
        did.hooked("toe"),
        ((2, "toe"),),
    ),
    _FINISH,
)
_DYNO = (
    Step(
        "A dyno is a jump for a hold. {point} at the finish and hold {dyno} to sink. "
        "Let go to jump. When the ring turns green, press {dyno} again to catch.",
        did.both(did.happened("launch"), lambda history: "top" in history.now.holds[:2]),
        ((0, "top"),),
        named=False,
        assisted_text="A dyno is a jump for a hold. {point} at the finish and press {dyno}: "
        "you sink, jump and catch.",
    ),
    Step("Hang on, with both hands.", did.topped),
)
_DEADPOINT = (
    Step(
        "A dyno jumps with both hands. A deadpoint throws only one, and the feet stay on. "
        "{point} at the ringed hold and press {deadpoint}. The hand closes by itself.",
        did.both(did.happened("launch"), did.a_hand_on_one_of("top")),
        ((1, "top"),),
        named=False,
    ),
    Step("Bring the other hand to the same hold.", did.topped),
)
_ROCK = (
    Step(
        "Rock has no marked holds. {point} at the ledges above you, and read the label. "
        "Where it says good or solid, press {right_hand}.",
        did.took_good_grip(1),
    ),
    Step(
        "Find one for the left hand too. A poor or useless place will not bear you.",
        did.took_good_grip(0),
    ),
    Step("Go on until both hands are over the chequered line.", did.topped),
)
_ROPE = (
    Step(
        "The rope is no use until it is clipped. Climb until the metal clip above you glows.",
        did.bolt_in_reach,
    ),
    Step(
        'Press "{clip}" to clip. One hand lets go for about two seconds, '
        "so do it from a good hold.",
        did.clipped,
    ),
    Step("Now trust it. Let go of everything, with {let_go_all}.", did.happened("caught")),
    Step("Caught. Pull back on with {dyno}.", did.is_on_the_wall),
    _FINISH._replace(
        text="Climb to the finish. The further above your last clip, the longer the fall: "
        "the panel on the right shows it."
    ),
)
_ON_FOOT = (
    Step("Look around with {look}.", did.looked_round),
    Step("Run with {move}.", lambda history: math.dist(history.first.com, history.now.com) > 2),
    Step("Jump with {jump}.", did.happened("jump")),
    Step(
        "Go to the holds on the shed, and pull on with {pull_on}.",
        lambda history: history.now.state in ("climb", "ledge") or did.topped(history),
    ),
    Step("Hold {up} to mantle, which is to press over the top. Walk into the light.", did.topped),
)

_TAUGHT_BARS = ("load", "joules", "pump", "chalk")

LESSONS = (
    Lesson("hands", "Hands", _HANDS),
    Lesson(
        "feet",
        "Feet",
        _FEET,
        assisted=False,
        moral="From now on the feet follow by themselves, until you move one.",
    ),
    Lesson("body", "Moving the body", _BODY),
    Lesson("camera", "The camera", _CAMERA),
    Lesson("turn", "Turning", _TURN),
    Lesson(
        "joules",
        "Joules",
        _JOULES,
        bars=("joules",),
        moral="Better holds give you more joules to move with. Spending few wins a medal.",
    ),
    Lesson("grip", "Grip and position", _GRIP, bars=("load", "joules")),
    Lesson(
        "rest",
        "Resting",
        _REST,
        bars=_TAUGHT_BARS,
        moral="The shoulders, the hips and the trunk tire too. The help explains every bar.",
        pace_of_fatigue=5,
    ),
    Lesson("hooks", "Heels and toes", _HOOKS, bars=_TAUGHT_BARS),
    Lesson(
        "dyno",
        "Dynos",
        _DYNO,
        bars=_TAUGHT_BARS,
        moral="Dyno assist, in the settings, makes this one press.",
    ),
    Lesson("deadpoint", "Deadpoints", _DEADPOINT, bars=_TAUGHT_BARS),
    Lesson("rope", "The rope", _ROPE, bars=_TAUGHT_BARS),
    Lesson("rock", "Rock", _ROCK, bars=_TAUGHT_BARS),
    Lesson("foot", "On foot", _ON_FOOT),
)
