"""The walls to step through, and getting one ready while the window stays alive."""

from collections.abc import Sequence
from pathlib import Path

from climber.app.entries import WallEntry, levels
from climber.wall.model import Wall


class Playlist:
    """Some entries, round and round."""

    def __init__(self, entries: Sequence[WallEntry], index: int = 0) -> None:
        self._entries, self.index = entries, index

    @classmethod
    def starting_with(cls, wall: Wall, replay: Path | None = None) -> "Playlist":
        """The levels, and this wall in its place among them or else before them."""
        entries, first = list(levels()), WallEntry(wall.name, given=wall, replay=replay)
        paths = [entry.path for entry in entries]
        if Path(wall.source) not in paths:
            return cls([first, *entries])
        entries[index := paths.index(Path(wall.source))] = first
        return cls(entries, index)

    @property
    def entry(self) -> WallEntry:
        return self._entries[self.index]

    def step(self, direction: int) -> None:
        """Go to the next wall or the previous one."""
        self.index = (self.index + direction) % len(self._entries)
