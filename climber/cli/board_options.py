"""The options that tell `import` and `fit` how to read a board's files."""

import argparse
import re

from climber.base.errors import InputError, unknown
from climber.base.shell_words import quote
from climber.boards.setup_names import setup_name, split_angle
from climber.boards.sheets.cells import clean_line
from climber.boards.sheets.columns import MOVE_KEYS, RECORD_KEYS
from climber.boards.sheets.context import ReadContext
from climber.boards.sheets.user_mappings import UserMappings
from climber.cli.options import add_encoding, argument_type


def add_read_options(parser: argparse.ArgumentParser) -> None:
    """Add --column, --value and --encoding."""
    parser.add_argument(
        "--column",
        metavar="NAME=MEANING",
        type=argument_type(_column),
        action="append",
        default=[],
        help="what a column or a key means, such as Griffe=middle or Room=ignore",
    )
    parser.add_argument(
        "--value",
        metavar="COLUMN:OLD=NEW",
        type=argument_type(_value),
        action="append",
        default=[],
        help="what a value means, such as benchmark:classic=yes or role:77=feet",
    )
    add_encoding(parser)


def read_context_of(options: argparse.Namespace) -> ReadContext:
    """A ``ReadContext`` from --column, --value and --encoding."""
    return ReadContext(UserMappings(dict(options.column), dict(options.value)), options.encoding)


def board_name(text: object) -> str:
    """The value of --board."""
    name, angle = split_angle(clean_line(text))
    if angle:
        raise InputError(f"give the angle apart, as in --board {quote(name)} --angle {angle}")
    return setup_name(name)


def _column(text: object) -> tuple[str, str]:
    from climber.boards.fitting.ease import EASE_TABLE
    from climber.boards.geometry.grips import GRIP_TABLE
    from climber.boards.geometry.placements import PLACEMENTS_TABLE

    name, _, meaning = (part.strip() for part in str(text).rpartition("="))
    if not name or not meaning:
        raise InputError(f"give NAME=MEANING, such as Griffe=middle, not {text!r}")
    tables = GRIP_TABLE, PLACEMENTS_TABLE, EASE_TABLE
    all_aliases = RECORD_KEYS, MOVE_KEYS, *(table.aliases for table in tables)
    in_tables = any(table.column(meaning)[0] for table in tables)
    if not (in_tables or RECORD_KEYS.meaning(meaning) or MOVE_KEYS.meaning(meaning)):
        known = {each for aliases in all_aliases for each in aliases.meanings}
        raise InputError(unknown("meaning", meaning, sorted(known)))
    return name, meaning


def _value(text: object) -> tuple[tuple[str, str], str]:
    if not (match := re.fullmatch(r"([^:]+):(.+)=(.*)", str(text))):
        raise InputError(f"give COLUMN:OLD=NEW, such as benchmark:classic=yes, not {text!r}")
    return (match[1], match[2]), match[3].strip()
