"""What a replay may cost to open, so that a small file cannot take much time or memory.

Work is counted, not timed, so a file opens or is refused alike on every machine. The prices are
about the microseconds that each thing takes; ``benchmarks/replays.py`` checks them.
"""

from climber.base.errors import InputError
from climber.base.files.reading import MEGABYTE
from climber.base.files.toml_text import most_parses

# For each megabyte of the file, and in full for a smaller one.
WORK = 3_300_000
MEMORY = 130 * MEGABYTE  # that stays in use
SPARE_MEMORY = 40 * MEGABYTE  # more, whatever its size, for the record that is being read
RECORD = 12 * MEGABYTE  # the largest one, unpacked

RECORD_WORK = 30
BYTE_WORK = 0.006  # to unpack and parse
VALUE_WORK = 0.2  # to parse
CONTAINER_WORK = 1.3  # more, for a list or an object
NARROW_BYTES = 2  # for each byte of a record: its text, and the strings cut from that
WIDE_BYTES = 8  # one letter beyond the first 65,536 makes a whole string take four bytes a letter
VALUE_BYTES = 60
CONTAINER_BYTES = 140
DECODED_BYTE_WORK = 0.012  # from Base64 to an array
TAKE_WORK = 50
NAME_BYTES = 40  # for each character of a wall's name, which a list of the takes repeats as JSON
PROBLEM_PART_WORK = 6  # for each hold and problem of a wall, to choose one problem
PROBLEM_PART_BYTES = 300
SHAPE_WORK = 2000  # for a volume or an outline, on top of its text
SHAPE_BYTES = 20_000
BLOCK_WORK = 900
TICK_WORK = 60
POSE_VALUE_WORK = 0.9
EVENT_WORK = 4
EVENT_BYTES = 400
SETTING_WORK = 1
NEW_SETTING_WORK = 55
UNKNOWN_SETTING_WORK = 5000  # to find the nearest name
SETTINGS_BYTES = 10_000

_TOML_WORK = {"\n": 2, "=": 8, ",": 3, ".": 2, "[": 10, "{": 10}
_TOML_LETTER_WORK = 0.2
_TOML_WIDE_LETTER_WORK = 1.5  # folding one for comparison can make eighteen of it
_TOML_KEY_PART_WORK = 25
_TOML_TABLE_BYTES = 800


class TooLargeError(InputError):
    """The file expands to more than its size allows."""


class Budget:
    """The work and the memory that are left for a file of some bytes."""

    def __init__(self, size: int) -> None:
        megabytes = max(size / MEGABYTE, 1)
        self._work = WORK * megabytes
        self._memory = MEMORY * megabytes
        self._record = RECORD * megabytes

    def spend(self, what: str, work: float, memory: float = 0) -> None:
        """Call it before the work is done. ``what`` names the parts of the file that cost it."""
        self._work -= work
        self._memory -= memory
        if self._work < 0 or self._memory < 0:
            raise TooLargeError(f"its {what} expand to more than a replay of its size may hold")

    def spend_on_record(self, line: bytearray, values: int, containers: int) -> None:
        """A parsed record is soon freed, but must fit beside what is kept."""
        size = len(line)
        is_narrow = line.isascii() and b"\\" not in line
        parsed = size * (NARROW_BYTES if is_narrow else WIDE_BYTES)
        parsed += values * VALUE_BYTES + containers * CONTAINER_BYTES
        if size > self._record or parsed > self._memory + SPARE_MEMORY:
            raise TooLargeError("a record expands to more than a replay of its size may hold")
        work = size * BYTE_WORK + values * VALUE_WORK + containers * CONTAINER_WORK
        self.spend("records", RECORD_WORK + work)

    def spend_on_wall(self, toml: str) -> None:
        counts = {mark: toml.count(mark) for mark in _TOML_WORK}
        key_parts = max(counts["."] - counts["="] - counts[","], 0)  # the rest may be in numbers
        wide_letters = len(toml) - len(toml.encode("ascii", "ignore"))
        work = len(toml) * _TOML_LETTER_WORK + wide_letters * _TOML_WIDE_LETTER_WORK
        work += sum(counts[mark] * each for mark, each in _TOML_WORK.items())
        work += key_parts * _TOML_KEY_PART_WORK
        tables = counts["["] + counts["{"] + counts["."]
        self.spend("walls", work, tables * _TOML_TABLE_BYTES + 4 * len(toml))
        self.spend("walls", work * (most_parses(toml) - 1))
