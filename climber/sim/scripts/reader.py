"""Scripts: JSON Lines of timed commands. A new kind of line is one function and one entry."""

import json
import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from climber.base.errors import InputError
from climber.base.files.reading import MEGABYTE, clean_text, read_text
from climber.base.files.toml_tables import Table
from climber.base.terms import FEET, HANDS, LIMBS, TICKS_PER_SECOND, Vector
from climber.base.values import Check, Number, Reference, Word, flag, fold_word, version
from climber.sim.command import Command
from climber.sim.command_checks import MOST_PUSH, MOST_TURN, check_goals
from climber.sim.settings import Settings, changes_in
from climber.wall.model import Hold, Wall

FORMAT = 1
MAX_BYTES = 10 * MEGABYTE
MAX_LINES = 200_000
DEEPEST_KEY = 2  # dots in a setting's key, as in drive.left_hip.budget

TIME = Number(0, 3600, "s")
SHIFT = Number(-100, 100, "m")
PLACE = Number(-2000, 2000, "m")
PUSH = Number(-MOST_PUSH, MOST_PUSH, "N·s")
STICK = Number(-1, 1)
HEADING = Number(-MOST_TURN, MOST_TURN, "degrees")
PITCH = Number(-90, 90, "degrees of pitch")
LIMB = Word("limb", LIMBS)
HAND_NAMES = tuple(LIMBS[hand] for hand in HANDS)
FOOT_NAMES = tuple(LIMBS[foot] for foot in FEET)
HOOK = Word("hook", ("heel", "toe"))

_NOTHING = Command()


@dataclass(frozen=True)
class Script:
    """Commands by the tick at which they take effect, and the settings that they were made for."""

    commands: Mapping[int, Command] = field(default_factory=dict)
    changes: Mapping[str, object] = field(default_factory=dict, metadata={"optional": True})
    """The settings that its first line names, by their dotted keys."""

    @property
    def settings(self) -> Settings:
        """The defaults, with the script's changes."""
        return Settings().override(self.changes)

    @property
    def last_tick(self) -> int:
        """The tick of the latest line; 0 if there is none."""
        return max(self.commands, default=0)

    def command(self, tick: int) -> Command:
        """The command for the step that starts at this tick."""
        return self.commands.get(tick, _NOTHING)


def load_script(path: str | os.PathLike[str], wall: Wall, *, encoding: str | None = None) -> Script:
    """Read a script file, and check it against the wall that it will be played on."""
    return parse_script(read_text(path, "script", MAX_BYTES, encoding), wall, os.fspath(path))


def parse_script(text: str, wall: Wall, source: str = "script") -> Script:
    """Read the text of a script. ``source`` names it in messages."""
    rows = clean_text(text).rstrip().split("\n", MAX_LINES)
    if len(rows) > MAX_LINES:
        raise InputError(f"{source}: too long; the limit for a script is {MAX_LINES} lines")
    holds = Reference("hold", wall.holds)
    commands: dict[int, Command] = {}
    changes: dict[str, object] | None = None
    for number, row in enumerate(rows, start=1):
        if not row.strip() or row.lstrip().startswith(("#", "//")):
            continue
        line = _parse_line(row, f"{source}, line {number}")
        if "format" in line:
            line.need("format", version(FORMAT))
            line.allow("format", "settings")
            if "settings" in line:
                if changes is not None:
                    raise line.error("settings", "an earlier line has given them already")
                changes = changes_in(_settings_table(line))
            continue
        if "settings" in line:
            raise line.error("settings", f'they go on a line that starts {{"format": {FORMAT},')
        actions = _actions_in(line)
        tick = round(line.need("t", TIME) * TICKS_PER_SECOND)
        for action in actions:
            commands[tick] = action.add(commands.get(tick, _NOTHING), line, holds)
        _check_rules(line, commands[tick], wall)
    return Script(commands, dict(sorted((changes or {}).items())))


def _check_rules(line: Table, command: Command, wall: Wall) -> None:
    """Refuse what is known to break the route's rules before the script is played."""
    if "hold" in line:
        line.need("hold", lambda _: check_goals(command.reach, wall))
        line.need("hold", lambda _: check_goals(command.dyno, wall))
    if wall.route.footless and not wall.route.feet_on and command.reach.keys() & FOOT_NAMES:
        raise line.error("reach", "the route is footless, so a foot cannot take anything")


def first_line(settings: Settings) -> dict[str, object]:
    """The line that opens a script which was made for these settings."""
    return {"format": FORMAT, "settings": settings.changes()}


def _settings_table(line: Table) -> Table:
    return Table(line.need("settings", _flattened), lambda _: f"{line.place(None)}: settings")


def _flattened(pairs: object, prefix: str = "") -> list[tuple[str, object]]:
    """The keys of a JSON object, which is read as a tuple of pairs, with nested ones dotted."""
    if not isinstance(pairs, tuple) or prefix.count(".") > DEEPEST_KEY:
        raise InputError('must be an object, such as {"body.height": 1.63}')
    flat: list[tuple[str, object]] = []
    for key, value in pairs:
        is_object = isinstance(value, tuple)
        flat += _flattened(value, f"{prefix}{key}.") if is_object else [(prefix + key, value)]
    return flat


def _parse_line(row: str, place: str) -> Table:
    try:
        # Pairs, unlike a dict, show a key that is given twice.
        pairs = json.loads(row.strip().removesuffix(","), object_pairs_hook=tuple)
    except json.JSONDecodeError as error:
        raise InputError(
            f"{place}: not valid JSON: {error.msg}, in {row.strip()[:80]!r}; "
            "a script has one whole object on each line"
        ) from None
    except (RecursionError, ValueError):
        raise InputError(f"{place}: not valid JSON: a value is too long or too deep") from None
    if not isinstance(pairs, tuple):
        raise InputError(f'{place}: each line must be an object, such as {{"t": 1, "limp": true}}')
    return Table(pairs, lambda _: place)


def _shift(command: Command, line: Table, _: Reference[Hold]) -> Command:
    right, up, *away = line.need("shift", lambda value: SHIFT.several(value, 2, 3))
    return replace(command, shift=_sum(command.shift, (right, up, sum(away))))


def _push(command: Command, line: Table, _: Reference[Hold]) -> Command:
    # The limit is on a tick's total, which the simulation would otherwise refuse in mid-run.
    total = line.need("push", lambda value: PUSH.vector(_sum(command.push, PUSH.vector(value))))
    return replace(command, push=total)


def _limp(command: Command, line: Table, _: Reference[Hold]) -> Command:
    return replace(command, limp=line.need("limp", flag))


def _release(command: Command, line: Table, _: Reference[Hold]) -> Command:
    limb = line.need("release", LIMB)
    command = _without_aim(command, limb)
    return replace(command, release=_including(command.release, limb))


def _aim(command: Command, line: Table, _: Reference[Hold]) -> Command:
    limb = line.need("aim", LIMB)
    command = _hooked(_without_aim(command, limb), line, limb)
    return replace(command, aim={**command.aim, limb: line.need("at", PLACE.vector)})


def _reach(command: Command, line: Table, holds: Reference[Hold]) -> Command:
    limb = line.need("reach", LIMB)
    command = _hooked(_without_aim(command, limb), line, limb)
    return replace(command, reach={**command.reach, limb: _goal(line, holds)})


def _dyno(command: Command, line: Table, holds: Reference[Hold]) -> Command:
    which = line.need("dyno", _hands("both"))
    for hand in HAND_NAMES if which == "both" else (which,):
        command = _without_aim(command, hand)
        command = replace(command, dyno={**command.dyno, hand: _goal(line, holds)})
    return command


def _chalk(command: Command, line: Table, _: Reference[Hold]) -> Command:
    hand = line.need("chalk", _hands())
    command = _without_aim(command, hand)
    return replace(command, chalk=(*command.chalk, hand))


def _grab(command: Command, line: Table, _: Reference[Hold]) -> Command:
    return replace(command, grab=_including(command.grab, line.need("grab", LIMB)))


def _move(command: Command, line: Table, _: Reference[Hold]) -> Command:
    return replace(command, move=line.need("move", STICK.pair))


def _look(command: Command, line: Table, _: Reference[Hold]) -> Command:
    heading, pitch = line.need("look", HEADING.pair)
    return replace(command, look=(heading, line.need("look", lambda _: PITCH(pitch))))


def _jump(command: Command, line: Table, _: Reference[Hold]) -> Command:
    return replace(command, jump=line.need("jump", flag))


def _pull_on(command: Command, line: Table, _: Reference[Hold]) -> Command:
    return replace(command, pull_on=line.need("pull_on", flag))


def _clip(command: Command, line: Table, _: Reference[Hold]) -> Command:
    return replace(command, clip=line.need("clip", flag))


class _Action(NamedTuple):
    add: Callable[[Command, Table, Reference[Hold]], Command]
    details: tuple[str, ...] = ()  # the further keys that its line takes


_ACTIONS = {
    "limp": _Action(_limp),
    "release": _Action(_release),
    "aim": _Action(_aim, ("at", "hook")),
    "reach": _Action(_reach, ("hold", "at", "hook")),
    "grab": _Action(_grab),
    "chalk": _Action(_chalk),
    "dyno": _Action(_dyno, ("hold", "at")),
    "shift": _Action(_shift),
    "push": _Action(_push),
    "move": _Action(_move),
    "look": _Action(_look),
    "jump": _Action(_jump),
    "pull_on": _Action(_pull_on),
    "clip": _Action(_clip),
}
_OWNERS = {
    detail: [name for name, owner in _ACTIONS.items() if detail in owner.details]
    for action in _ACTIONS.values()
    for detail in action.details
}


def _actions_in(line: Table) -> list[_Action]:
    line.allow("t", *_ACTIONS, *_OWNERS)
    for detail, owners in _OWNERS.items():
        if detail in line and not any(owner in line for owner in owners):
            wanted = " or ".join(map(repr, owners))
            raise line.error(detail, f"belongs with {wanted}, which this line lacks")
    actions = [action for name, action in _ACTIONS.items() if name in line]
    if not actions:
        raise line.error(None, f"no command; give one of {', '.join(_ACTIONS)}")
    return actions


def _goal(line: Table, holds: Reference[Hold]) -> str | Vector:
    if "hold" not in line:
        if "at" not in line:
            raise line.error(None, "missing key 'hold', or 'at' for a point on a bare surface")
        return line.need("at", PLACE.vector)
    if "at" in line and "aim" not in line:
        raise line.error("at", "give either 'hold' or 'at', not both")
    return line.need("hold", holds).id


def _hands(*others: str) -> Check[str]:
    """A foot is refused outright: the nearest spelling would be a misleading hint."""
    word = Word("hand", (*HAND_NAMES, *others))

    def check(value: object) -> str:
        if isinstance(value, str) and fold_word(value) in FOOT_NAMES:
            raise InputError(f"takes a hand, not a foot: one of {', '.join(word.words)}")
        return word(value)

    return check


def _hooked(command: Command, line: Table, limb: str) -> Command:
    if "hook" not in line:
        return command
    if limb not in FOOT_NAMES:
        raise line.error("hook", f"only a foot can hook, not {limb}")
    return replace(command, hook={**command.hook, limb: line.need("hook", HOOK)})


def _without_aim(command: Command, limb: str) -> Command:
    """A Command's fields act in a fixed order, so a later line must unseat an earlier one."""
    return replace(
        command,
        aim={other: at for other, at in command.aim.items() if other != limb},
        reach={other: hold for other, hold in command.reach.items() if other != limb},
        grab=tuple(other for other in command.grab if other != limb),
        hook={other: hook for other, hook in command.hook.items() if other != limb},
        chalk=tuple(other for other in command.chalk if other != limb),
        dyno={other: goal for other, goal in command.dyno.items() if other != limb},
    )


def _including(limbs: tuple[str, ...], limb: str) -> tuple[str, ...]:
    return limbs if limb in limbs else (*limbs, limb)


def _sum(a: Vector, b: Vector) -> Vector:
    return a[0] + b[0], a[1] + b[1], a[2] + b[2]
