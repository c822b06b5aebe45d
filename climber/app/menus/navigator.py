"""The screens that a menu can open. ``climber.app.navigation`` opens them."""

from collections.abc import Sequence
from pathlib import Path
from typing import Protocol

from climber.app.entries import WallEntry


class Navigator(Protocol):
    def open_picker(self, shelf: str = "Levels") -> None:
        """Show the level picker at one of its shelves."""

    def open_editor(self, wall: str | Path | None = None) -> None:
        """Edit a wall file, or a new wall."""

    def play(
        self, entries: Sequence[WallEntry], entry: WallEntry, *, practice: bool = False
    ) -> None:
        """Climb one entry of a list, which "Next wall" then steps through."""
