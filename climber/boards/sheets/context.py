"""The state that all the file readers of one command share."""

from dataclasses import dataclass, field

from climber.boards.sheets.user_mappings import UserMappings


@dataclass
class ReadContext:
    """The user's options for reading files, and the notes to show the user afterwards."""

    mappings: UserMappings = field(default_factory=UserMappings)
    encoding: str | None = None  # of the files that are not Unicode
    notes: list[str] = field(default_factory=list)
