"""The messages about unknown columns that exports and hold tables share."""

from climber.base.shell_words import quote
from climber.base.values import show
from climber.boards.sheets.columns import IGNORE

MOST_NAMED = 8  # columns in one message


def how_to_explain(column: str, meaning: str) -> str:
    """The end of a message about an unknown column: the --column options that settle it."""
    read, ignored = (quote(f"{column}={each}") for each in (meaning, IGNORE))
    return f"say what it means, as in --column {read}, or leave it out with --column {ignored}"


def unread_notes(columns: list[str], where: str = "") -> list[str]:
    """A note that names these columns, if there are any."""
    cause = f"not known, and not read{where}: {column_list(columns)}; --column says what one means"
    return [cause] if columns else []


def column_list(columns: list[str]) -> str:
    """The columns' names for a message, cut short after ``MOST_NAMED``."""
    more = len(columns) - MOST_NAMED
    return ", ".join(map(show, columns[:MOST_NAMED])) + (f" and {more:,} more" if more > 0 else "")
