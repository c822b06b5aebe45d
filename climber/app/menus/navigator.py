"""The screens that a menu can open. ``climber.app.navigation`` opens them."""

from collections.abc import Sequence
from pathlib import Path
from typing import Protocol

from climber.app.entries import WallEntry


class Navigator(Protocol):
    def open_picker(self, shelf: str = "Levels", query: str = "") -> None:
        """Show the level picker at one of its shelves, perhaps with a search typed in."""

    def open_wall(self, entry: WallEntry) -> None:
        """Show one wall's page."""

    def open_projects(self) -> None:
        """Show the page for the player's body, imports and codes."""

    def open_logbook(self) -> None:
        """Show the logbook."""

    def watch_beta(self, entry: WallEntry) -> None:
        """Find a way up a wall, and show it."""

    def open_editor(self, wall: str | Path | None = None) -> None:
        """Edit a wall file, or a new wall."""

    def play(
        self,
        entries: Sequence[WallEntry],
        entry: WallEntry,
        *,
        practice: bool = False,
        look_first: bool = False,
    ) -> None:
        """Climb one entry of a list, which "Next wall" then steps through."""
