"""What the readers of one command share."""

from dataclasses import dataclass, field

from climber.boards.sheets.user_mappings import UserMappings


@dataclass
class ReadContext:
    """How the user says that the files are to be read, and what the user is to be told of them."""

    mappings: UserMappings = field(default_factory=UserMappings)
    encoding: str | None = None  # of those that are not Unicode
    notes: list[str] = field(default_factory=list)
