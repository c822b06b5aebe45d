"""Reads a script's JSON Lines. A new kind of line is one function and one entry in ``_ACTIONS``."""

import json
import os
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from climber.base.errors import InputError
from climber.base.files.reading import MEGABYTE, clean_text, read_text
from climber.base.files.toml_tables import Table
from climber.base.terms import FEET, HANDS, LIMBS, TICKS_PER_SECOND, Vector
from climber.base.values import Check, Number, Reference, Word, flag, fold_word, version
from climber.sim.command import FREE, Command
from climber.sim.command_checks import MOST_PUSH, MOST_TURN, MOST_TWIST, check_goals
from climber.sim.scripts.script import NOTHING, Line, Script, Sequence, merge
from climber.sim.settings import Settings, changes_in
from climber.wall.model import Wall
from climber.wall.parts.holds import Hold

FORMAT = 1
MAX_BYTES = 10 * MEGABYTE
MAX_LINES = 200_000
DEEPEST_KEY = 2  # dots in a setting's key, as in drive.left_hip.budget

TIME = Number(0, 3600, "s")
SHIFT = Number(-100, 100, "m")
TWIST = Number(-MOST_TWIST, MOST_TWIST, "degrees")
PLACE = Number(-2000, 2000, "m")
PUSH = Number(-MOST_PUSH, MOST_PUSH, "N·s")
STICK = Number(-1, 1)
HEADING = Number(-MOST_TURN, MOST_TURN, "degrees")
PITCH = Number(-90, 90, "degrees of pitch")
LIMB = Word("limb", LIMBS)
HAND_NAMES = tuple(LIMBS[hand] for hand in HANDS)
FOOT_NAMES = tuple(LIMBS[foot] for foot in FEET)
HOOK = Word("hook", ("heel", "toe"))

CLOCKS = ("t", "wait", "after")  # a line has one of these


def load_script(path: str | os.PathLike[str], wall: Wall, *, encoding: str | None = None) -> Script:
    """Read a script file, and check it against the wall that it will be played on."""
    text = read_text(path, "script", MAX_BYTES, encoding)
    return parse_script(text, wall, os.fspath(path), encoding=encoding)


def parse_script(
    text: str, wall: Wall, source: str = "script", *, encoding: str | None = None
) -> Script:
    """Read the text of a script. ``source`` names it in messages. ``encoding`` is for its URDF."""
    holds = Reference("hold", {**wall.whole.holds, **wall.holds})  # check_goals refuses the rest
    schedule = _Schedule(wall)
    changes: dict[str, object] | None = None
    for number, line in _lines(text, source):
        if "format" in line:
            changes = _read_format_line(line, changes, source, encoding)
            continue
        if "settings" in line:
            raise line.error("settings", f'they go on a line that starts {{"format": {FORMAT},')
        command = NOTHING
        for action in _actions_in(line):
            command = merge(command, action.read(line, holds))
        schedule.add(line, number, command)
    return Script(schedule.commands, changes or {}, schedule.sequences())


def load_script_settings(path: Path, encoding: str | None = None) -> dict[str, object]:
    """The changes to the settings that a script names, whether or not its moves fit any wall."""
    changes = None
    for _, line in _lines(read_text(path, "script", MAX_BYTES, encoding), str(path)):
        if "format" in line:
            changes = _read_format_line(line, changes, str(path), encoding)
    return changes or {}


def _lines(text: str, source: str) -> Iterator[tuple[int, Table]]:
    """Each line that is no comment and not empty, after its number."""
    rows = clean_text(text).rstrip().split("\n", MAX_LINES)
    if len(rows) > MAX_LINES:
        raise InputError(f"{source}: too long; the limit for a script is {MAX_LINES} lines")
    for number, row in enumerate(rows, start=1):
        if row.strip() and not row.lstrip().startswith(("#", "//")):
            yield number, _parse_line(row, f"{source}, line {number}")


def _read_format_line(
    line: Table, earlier: dict[str, object] | None, source: str, encoding: str | None
) -> dict[str, object] | None:
    """The changes to the settings that it gives, or else those of an earlier line."""
    line.need("format", version(FORMAT))
    line.allow("format", "settings")
    if "settings" not in line:
        return earlier
    if earlier is not None:
        raise line.error("settings", "an earlier line has given them already")
    return dict(sorted(changes_in(_settings_table(line), Path(source).parent, encoding).items()))


class _Schedule:
    """Sorts the lines of a script into timed commands and sequences, as they are read."""

    def __init__(self, wall: Wall) -> None:
        self.commands: dict[int, Command] = {}
        self._wall = wall
        self._sequences: list[tuple[Sequence, list[Line]]] = []
        self._next: Sequence | None = Sequence(())  # what the next line without a time would open
        self._tick = 0  # of the latest line, if every move took no time
        self._merged = NOTHING  # that line, with those before it that must act on the same tick

    def add(self, line: Table, number: int, command: Command) -> None:
        clock = _clock_of(line)
        ticks = round(line.need(clock, TIME) * TICKS_PER_SECOND)
        if clock == "t":
            self._tick = ticks
            self._merged = self.commands[ticks] = merge(self.commands.get(ticks, NOTHING), command)
            self._next = Sequence((), ticks, Line(command, 0, False, number))
        else:
            self._tick += ticks
            if self._tick > TIME.high * TICKS_PER_SECOND:
                raise line.error(clock, f"the pauses add up to over the limit of {TIME.high:g} s")
            together = clock == "after" and not ticks
            self._merged = merge(self._merged if together else NOTHING, command)
            if self._next is not None:
                self._sequences.append((self._next, []))
                self._next = None
            self._sequences[-1][1].append(Line(command, ticks, clock == "wait", number))
        _check_merged(line, self._merged, self._wall)

    def sequences(self) -> tuple[Sequence, ...]:
        return tuple(sequence._replace(lines=tuple(lines)) for sequence, lines in self._sequences)


def _clock_of(line: Table) -> str:
    given = [clock for clock in CLOCKS if clock in line]
    if not given:
        raise line.error(None, "missing key 't', or 'wait' to follow the move of the line before")
    if len(given) > 1:
        raise line.error(given[1], f"give either {given[0]!r} or {given[1]!r}, not both")
    return given[0]


def _check_merged(line: Table, command: Command, wall: Wall) -> None:
    """Refuse one tick's command now, if the simulation is known to refuse it in mid-run."""
    if "push" in line:
        line.need("push", lambda _: PUSH.vector(command.push))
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


def _shift(line: Table, _: Reference[Hold]) -> Command:
    right, up, *away = line.need("shift", lambda value: SHIFT.several(value, 2, 3))
    return Command(shift=(right, up, sum(away, 0.0)))


def _twist(line: Table, _: Reference[Hold]) -> Command:
    def degrees(value: object) -> float | str:
        return FREE if value is None else TWIST(value)

    return Command(twist=line.need("twist", degrees))


def _push(line: Table, _: Reference[Hold]) -> Command:
    return Command(push=line.need("push", PUSH.vector))


def _release(line: Table, _: Reference[Hold]) -> Command:
    return Command(release=(line.need("release", LIMB),))


def _aim(line: Table, _: Reference[Hold]) -> Command:
    limb = line.need("aim", LIMB)
    return Command(hook=_hook(line, limb), aim={limb: line.need("at", PLACE.vector)})


def _reach(line: Table, holds: Reference[Hold]) -> Command:
    limb = line.need("reach", LIMB)
    return Command(hook=_hook(line, limb), reach={limb: _goal(line, holds)})


def _dyno(line: Table, holds: Reference[Hold]) -> Command:
    which = line.need("dyno", _hands("both"))
    hands = HAND_NAMES if which == "both" else (which,)
    goals = dict.fromkeys(hands, _goal(line, holds))
    return Command(dyno=goals, charge=line.get("charge", flag, False))


def _clip(line: Table, _: Reference[Hold]) -> Command:
    def order(value: object) -> bool | str:
        is_hand = isinstance(value, str) and fold_word(value) not in ("true", "false")
        return _hands()(value) if is_hand else flag(value)

    return Command(clip=line.need("clip", order))


def _chalk(line: Table, _: Reference[Hold]) -> Command:
    return Command(chalk=(line.need("chalk", _hands()),))


def _grab(line: Table, _: Reference[Hold]) -> Command:
    return Command(grab=(line.need("grab", LIMB),))


def _move(line: Table, _: Reference[Hold]) -> Command:
    return Command(move=line.need("move", STICK.pair))


def _look(line: Table, _: Reference[Hold]) -> Command:
    heading, pitch = line.need("look", HEADING.pair)
    return Command(look=(heading, line.need("look", lambda _: PITCH(pitch))))


class _Action(NamedTuple):
    read: Callable[[Table, Reference[Hold]], Command]
    details: tuple[str, ...] = ()  # the further keys that its line takes


def _switch(name: str) -> _Action:
    """An action whose value is true or false, for the command's field of the same name."""

    def read(line: Table, _: Reference[Hold]) -> Command:
        fields: dict[str, Any] = {name: line.need(name, flag)}
        return Command(**fields)

    return _Action(read)


_ACTIONS = {
    "limp": _switch("limp"),
    "release": _Action(_release),
    "aim": _Action(_aim, ("at", "hook")),
    "reach": _Action(_reach, ("hold", "at", "hook")),
    "grab": _Action(_grab),
    "chalk": _Action(_chalk),
    "dyno": _Action(_dyno, ("hold", "at", "charge")),
    "launch": _switch("launch"),
    "catch": _switch("catch"),
    "twist": _Action(_twist),
    "shift": _Action(_shift),
    "push": _Action(_push),
    "move": _Action(_move),
    "look": _Action(_look),
    "jump": _switch("jump"),
    "pull_on": _switch("pull_on"),
    "clip": _Action(_clip),
    "assist": _switch("assist"),
}
_OWNERS = {
    detail: [name for name, owner in _ACTIONS.items() if detail in owner.details]
    for action in _ACTIONS.values()
    for detail in action.details
}


def _actions_in(line: Table) -> list[_Action]:
    line.allow(*CLOCKS, *_ACTIONS, *_OWNERS)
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


def _hook(line: Table, limb: str) -> dict[str, str]:
    if "hook" not in line:
        return {}
    if limb not in FOOT_NAMES:
        raise line.error("hook", f"only a foot can hook, not {limb}")
    return {limb: line.need("hook", HOOK)}
