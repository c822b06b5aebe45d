"""The keyboard's layout: what is printed on the key in each place.

A place is named after the key that a US keyboard has there, such as ``W`` or ``MINUS``.
"""

import string
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

BY_PLACE = "@"  # before a name in a file, which otherwise means the key with that on its cap
NO_KEY = ""
_LETTERS = frozenset(string.ascii_uppercase)
_SIGNS = {
    "MINUS": "-",
    "EQUAL": "=",
    "COMMA": ",",
    "PERIOD": ".",
    "BACKSPACE": "Bksp",
    NO_KEY: "(none)",
}


@dataclass(frozen=True)
class KeyboardLayout:
    """Maps between keys' places and what they type. With no arguments it is the US layout."""

    characters: Mapping[str, str] = field(default_factory=dict)  # that each place types
    names: Mapping[str, str] = field(default_factory=dict)  # of those characters that have one
    accelerator: str = "Ctrl"  # the key that is held for a shortcut

    def label(self, place: str) -> str:
        """What to call a key on the screen."""
        if character := self.characters.get(place):
            capital = character.upper()
            return capital if capital.lower() == character else character  # not SS for ß
        return _SIGNS.get(place, place.title())

    def spell(self, text: str) -> str:
        """Fill a text's ``{T}``, ``{Ctrl}`` and so on with this layout's labels for those keys."""
        return text.format_map(self._labels)

    def place_of(self, name: str) -> str:
        """The place of a key that a file names. One that this layout lacks keeps its US place."""
        if name.startswith(BY_PLACE):
            return name.removeprefix(BY_PLACE)
        if self.names.get(name) == name:
            return name
        return next((place for place, its in self.names.items() if its == name), name)

    def name_for(self, place: str) -> str:
        """What a file should call a key."""
        as_on_us = place not in self.characters or self.names.get(place) == place
        return place if as_on_us and self.place_of(place) == place else BY_PLACE + place

    def shortcut_at(self, place: str) -> str | None:
        """The name that a key has in a shortcut. As in other programs, that is its Latin letter."""
        if (name := self.names.get(place)) in _LETTERS:
            return name
        return None if place in _LETTERS and self.place_of(place) != place else place

    @cached_property
    def _labels(self) -> Mapping[str, str]:
        return {place: self.label(place) for place in _LETTERS} | {"Ctrl": self.accelerator}
