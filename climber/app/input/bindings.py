"""Which key does what, and the player's own file of changes to that."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import platformdirs

from climber.app.window.keyboard_layout import BY_PLACE, NO_KEY, KeyboardLayout
from climber.base.errors import InputError, unknown
from climber.base.files.reading import MEGABYTE, read_text
from climber.base.files.toml_tables import Table, parse_toml

# Each key is named by its place on a US keyboard, whatever the layout.
DEFAULT_KEYS = {
    "up": "W",
    "left": "A",
    "down": "S",
    "right": "D",
    "hips_in": "Q",
    "hips_out": "E",
    "let_go_left": "Z",
    "let_go_all": "X",
    "let_go_right": "C",
    "dyno": "SPACE",
    "chalk": "TAB",
    "heel": "G",
    "toe": "T",
    "palm": "Y",
    "jump_off": "U",
    "jump": "SPACE",
    "pull_on": "E",
    "first_person": "V",
    "next_motor": "7",
    "assist": "F",
    "next_body": "M",
    "restart": "R",
    "pause": "P",
    "help": "H",
    "overlay": "O",
    "next_wall": "N",
    "previous_wall": "B",
    "less_budget": "1",
    "more_budget": "2",
    "less_share": "3",
    "more_share": "4",
    "preset": "5",
    "next_law": "6",
    "first_settings": "0",
    "orbit_up": "I",
    "orbit_left": "J",
    "orbit_down": "K",
    "orbit_right": "L",
    "zoom_out": "MINUS",
    "zoom_in": "EQUAL",
    "recentre": "V",
}
# These came later than some players' keys.toml, and give way to it.
NEWER_KEYS = {
    "hint": "F2",
    "finish": "F3",
    "look_over": "F4",
    "slow_motion": "F5",
    "rewind": "BACKSPACE",
    "checkpoint": "ENTER",
    "figures": "9",
    "left_hip_in": "COMMA",
    "right_hip_in": "PERIOD",
    "clip": "SLASH",
}
DEFAULT_KEYS |= NEWER_KEYS
# One key may serve an action on foot and another on the wall.
ON_FOOT = frozenset({"jump", "pull_on", "first_person"})
ON_THE_WALL = frozenset(
    {"hips_in", "hips_out", "let_go_left", "let_go_all", "let_go_right", "dyno", "chalk"}
    | {"heel", "toe", "palm", "jump_off", "recentre", "left_hip_in", "right_hip_in", "clip"}
)
# These are in the same place on every layout, and cannot be rebound.
FIXED_KEYS = {
    "UP": "up",
    "LEFT": "left",
    "DOWN": "down",
    "RIGHT": "right",
    "ESCAPE": "pause",
    "F1": "help",
    "F11": "full_screen",
    "LSHIFT": "feet",
    "RSHIFT": "feet",
}
US_LAYOUT = KeyboardLayout()


@dataclass(frozen=True)
class Bindings:
    """The key of each action, named by its place on a US keyboard."""

    keys: Mapping[str, str]
    layout: KeyboardLayout = US_LAYOUT
    chosen: frozenset[str] = frozenset()  # the actions whose keys the player has named

    @cached_property
    def actions(self) -> Mapping[bool, Mapping[str, str]]:
        """The action of each key: under True on foot, and under False on the wall."""
        return {
            on_foot: {name: action for action, name in self.keys.items() if action not in barred}
            | FIXED_KEYS
            for on_foot, barred in ((True, ON_THE_WALL), (False, ON_FOOT))
        }

    @cached_property
    def labels(self) -> Mapping[str, str]:
        """What to call each action's key on the screen."""
        return {action: self.layout.label(place) for action, place in self.keys.items()}

    def changed(self, changes: Mapping[str, str]) -> "Bindings":
        """These bindings with some keys changed. ``changes`` names keys as a file does.

        A default whose place is taken moves to the key with its name on the cap, and may displace
        another default in turn, unless it is one of the newer ones. If it cannot have that key
        either, the action is left with no key.
        """
        keys = dict(self.keys)
        chosen = self.chosen.union(changes)
        for action, name in changes.items():
            place = self.layout.place_of(name)
            keys |= dict.fromkeys(_conflicts(keys, action, place), NO_KEY) | {action: place}
        settled = set(chosen)
        while displaced := [a for a in keys if not keys[a] and a not in settled]:
            settled.add(action := displaced[0])
            place = self.layout.place_of(DEFAULT_KEYS[action])
            conflicts = _conflicts(keys, action, place)
            if settled.isdisjoint(conflicts) and not (conflicts and action in NEWER_KEYS):
                keys |= dict.fromkeys(conflicts, NO_KEY) | {action: place}
        return Bindings(keys, self.layout, chosen)

    def swap(self, action: str, place: str) -> dict[str, str]:
        """The changes that give an action a key, and its old key to whatever had that one."""
        keys = {**self.keys, action: place}
        old = self.keys[action]
        conflicts = _conflicts(self.keys, action, place)
        for other in conflicts:
            keys[other] = NO_KEY if _conflicts(keys, other, old) else old
        return {each: self.layout.name_for(keys[each]) for each in (action, *conflicts)}


def _conflicts(keys: Mapping[str, str], action: str, name: str) -> list[str]:
    """The other actions that have a key, and are in use at the same time as this action."""
    apart = ON_THE_WALL if action in ON_FOOT else ON_FOOT if action in ON_THE_WALL else frozenset()
    return [a for a, key in keys.items() if name and key == name and a != action and a not in apart]


def read_keys(table: Table, key_names: Collection[str]) -> dict[str, str]:
    """Read and check a table of ``action = "KEY"`` lines."""
    keys = {}
    for action in table:
        if action not in DEFAULT_KEYS:
            raise InputError(f"{table.place(action)}: {unknown('action', action, DEFAULT_KEYS)}")
        name = keys[action] = table.need(action, lambda value: str(value).strip().upper())
        if name != NO_KEY and name not in key_names:
            raise InputError(f"{table.place(action)}: {unknown('key', name, key_names)}")
        if name in FIXED_KEYS and FIXED_KEYS[name] != action:
            both = f"{FIXED_KEYS[name]} and {action}"
            raise InputError(f"{table.place(action)}: {name} is the key of both {both}")
    return keys


def bindings_path() -> Path:
    """Where the player's changes are looked for."""
    return platformdirs.user_config_path("climber", appauthor=False) / "keys.toml"


def load_bindings(
    path: Path, key_names: Collection[str], layout: KeyboardLayout = US_LAYOUT
) -> Bindings:
    """The default keys, with the changes in a file of ``action = "KEY"`` lines if there is one."""
    defaults = Bindings(DEFAULT_KEYS, layout)
    if not path.exists():
        return defaults
    table = parse_toml(read_text(path, "key bindings file", MEGABYTE), str(path))
    changes = read_keys(table, key_names)
    # A file that is right with the defaults going by their caps is not refused for their places.
    by_name = _clash({action: name.removeprefix(BY_PLACE) for action, name in changes.items()})
    by_place = _clash({action: layout.place_of(name) for action, name in changes.items()})
    if by_name and by_place:
        place, first, second = by_place
        raise InputError(f"{path}: {layout.label(place)} is the key of both {first} and {second}")
    return defaults.changed(changes)


def _clash(changes: Mapping[str, str]) -> tuple[str, str, str] | None:
    """A key that these changes would leave with two actions at once, and those actions."""
    keys = {action: name for action, name in DEFAULT_KEYS.items() if action not in NEWER_KEYS}
    keys |= changes
    for action, name in keys.items():
        if conflicts := _conflicts(keys, action, name):
            return name, action, conflicts[0]
    return None
