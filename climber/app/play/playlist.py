"""The list of walls that "Next wall" and "Previous wall" step through."""

from collections.abc import Sequence
from pathlib import Path

from climber.app.entries import WallEntry, levels, problems_of
from climber.wall.model import Wall


class Playlist:
    """Entries, and the index of the present one. It wraps round at both ends."""

    def __init__(self, entries: Sequence[WallEntry], index: int = 0) -> None:
        self._entries = entries
        self.index = index

    @classmethod
    def starting_with(cls, wall: Wall, replay: Path | None = None) -> "Playlist":
        """The levels, and this wall in its place among them or else before them.

        A problem is among the other problems of its file.
        """
        first = WallEntry(wall.name, given=wall, replay=replay)
        if wall.problem and wall.source:
            entries = problems_of(wall)
            entries[index := [each.problem for each in entries].index(wall.problem)] = first
            return cls(entries, index)
        entries = list(levels())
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
