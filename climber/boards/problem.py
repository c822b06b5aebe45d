"""One problem on a training board, independent of the format that it was read from."""

from dataclasses import dataclass

from climber.boards.rules import Rules

DEFAULT_RULES = Rules()


@dataclass(frozen=True, slots=True)
class Problem:
    """A problem's holds by role, with its grade, angle, board and rules.

    A MoonBoard hold is named by its grid position, as ``F5``. A Kilter or Tension hold is named by
    its placement id, as ``p1086``.
    """

    name: str
    start: tuple[str, ...]
    middle: tuple[str, ...]
    finish: tuple[str, ...]
    feet: tuple[str, ...] = ()  # for feet only
    grade: str = ""  # Font, as listed; empty if it has none
    benchmark: bool = False
    id: str = ""  # in the board's own database
    angle: float | None = None  # degrees past vertical; None is the board's usual
    board: str = ""  # the board or the set-up, where the record names one
    layout: str = ""  # its id among a Kilter's or a Tension's placements, where the record has one
    mirrored: bool = False  # it is climbed on the mirror image of these holds
    rules: Rules = DEFAULT_RULES
    remarks: tuple[str, ...] = ()  # what had to be guessed or left out, to be told to the user

    @property
    def holds(self) -> tuple[str, ...]:
        """The names of all its holds, without repeats."""
        return tuple(dict.fromkeys((*self.start, *self.middle, *self.finish, *self.feet)))

    @property
    def hand_holds(self) -> tuple[str, ...]:
        """The names of those that the hands may take."""
        return tuple(dict.fromkeys((*self.start, *self.middle, *self.finish)))

    @property
    def has_placements(self) -> bool:
        """Whether its holds are placement ids (Kilter, Tension) and not grid positions."""
        return self.start[0].startswith("p")
