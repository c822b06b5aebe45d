"""Splits typed text into raw records: ``Warm-up: F5 / J8 I11 G13 / E18 6B+``."""

import re
from collections.abc import Iterable, Iterator

from climber.base.errors import InputError
from climber.boards.exports.frames import FRAMES
from climber.boards.exports.headings import HEADING_MEANINGS, HeadingScope, parse_heading_line
from climber.boards.geometry.moonboard import POSITION
from climber.boards.rules import RULE_WORDS
from climber.boards.sheets.cells import DEGREE_SUFFIX
from climber.boards.sheets.columns import IGNORE, ROLES, meaning_of
from climber.boards.sheets.context import ReadContext
from climber.boards.sheets.csv_sheet import lines_of
from climber.boards.sheets.fields import RawRecord, dict_keeping_repeats

LONGEST_LINE = 5000  # characters
MOST_LABELS = 50  # of one problem

Labels = dict[str, object]

_ALL_HOLDS = {"holds", "frames"}  # the meanings that list all of a problem's holds
_HOLDS = {*_ALL_HOLDS, *ROLES}
# The words on the second line are common in names, so they are labels only before : or =.
_LABEL = (
    r"\b(name|grade|angle|holds|start|middle|finish|end|top|feet(?! follow)"
    r"|(?:board|set-?up|rules|method|benchmark|mirrored|hands|mid)(?=\s*[:=]))\b"
)
_TWO_HOLDS = re.compile(rf"{POSITION.pattern}(?:\W|{_LABEL})+{POSITION.pattern}", re.IGNORECASE)
# Not the word in a name such as "Start to finish".
_START_LABEL = re.compile(r"\bstart\b\W*[a-z]? ?\d", re.IGNORECASE)
_ROW_FIRST = re.compile(r"\b\d\d?[d-k]\b", re.IGNORECASE)
# What else may be typed among the holds. Each pattern's last group is the value.
_EXTRAS = {
    "grade": r"(?<![\w/])\(?(\d[abc]\+?(?:/v\d+)?|v\d+|[45]\+)\)?(?![\w+])",
    "angle": rf"@\s*(-?[\d.]+) ?{DEGREE_SUFFIX}?|(?:\bat )?(-?\b[\d.]+) ?{DEGREE_SUFFIX}",
    "benchmark": r"\b(benchmark)\b",
    "mirrored": r"\b(mirrored)\b",
    "rules": rf"\b((?:{RULE_WORDS})[a-z +]*)(?!\w)",
}


def looks_typed(text: str) -> bool:
    """Whether a text has a frames string, or two MoonBoard positions in a row."""
    return any(pattern.search(text, 0, 100_000) for pattern in (FRAMES, _TWO_HOLDS))


def typed_records(text: str, context: ReadContext) -> Iterator[RawRecord]:
    """Yield each problem. It may be on one line, or have a label or a hold on each of several."""
    reader = _LineReader(context)
    for number, line in enumerate(map(str.strip, lines_of(text)), start=1):
        yield from reader.read_line(number, line)
    yield from reader.end_record()
    reader.scope.finish()


class _LineReader:
    """Builds records line by line. The open record ends when a line does not continue it."""

    def __init__(self, context: ReadContext) -> None:
        self._context = context
        self.scope = HeadingScope(context.mappings)
        self._meaning = self.scope.meaning
        self._record: Labels = {}
        self._first_line = 0  # the record's first line
        self._hold_lines: list[str] = []  # its holds, if they come one to a line

    def read_line(self, number: int, line: str) -> Iterator[RawRecord]:
        """Read a line, and yield the record that it ends, if any."""
        if len(line) > LONGEST_LINE:
            yield from self.end_record()
            yield RawRecord(number, InputError(f"a line is limited to {LONGEST_LINE:,} characters"))
            return
        line = " ".join(line.split())
        is_hold = bool(POSITION.fullmatch(line.rstrip(",;")))
        if is_hold and self._hold_lines:
            self._hold_lines.append(line)
            return
        is_comment = line.startswith(("#", "//"))
        labels = {} if is_comment else self._labels(line)
        if heading := self._as_heading(line, labels):
            yield from self.end_record()
            self.scope.add_heading(number, heading)
        elif labels and self._continues(labels):
            self._end_hold_lines()
            self._record |= labels
            self._hold_lines = [line] * is_hold
        elif not is_comment:
            yield from self.end_record()
            self._first_line = number
            self._record = labels
            self._hold_lines = [line] * is_hold

    def end_record(self) -> Iterator[RawRecord]:
        """Yield the open record, if there is one."""
        self._end_hold_lines()
        record, self._record = self._record, {}
        holds = (str(value) for key, value in record.items() if self._meaning(key) in _HOLDS)
        if match := _ROW_FIRST.search(" ".join(holds)):  # 7A would be both a hold and a grade
            yield RawRecord(self._first_line, InputError(f"type the letter of {match[0]!r} first"))
        elif record:
            self.scope.add_problem()
            yield RawRecord(self._first_line, record, (self.scope.active,))

    def _end_hold_lines(self) -> None:
        """Move the holds that were typed one to a line into the open record."""
        if self._hold_lines:
            self._record["moves"] = " ".join(self._hold_lines)
            self._hold_lines = []

    def _as_heading(self, line: str, labels: Labels) -> Labels:
        """A line's values if it is a heading, and otherwise an empty dict."""
        above = self._meanings(self._record)
        is_unfinished = above and not above & _ALL_HOLDS and not above >= {"start", "finish"}
        if not line or is_unfinished or POSITION.search(line) or FRAMES.search(line):
            return {}
        if not labels or "moves" in labels:  # a comment, or free text
            return parse_heading_line(line, self._context)
        here = self._meanings(labels)
        # A label straight under a problem belongs to it, unless the problem or an active heading
        # already gives that value. Then it is a new heading.
        given = above | self._meanings(self.scope.active)
        is_own = above and not (above & _ALL_HOLDS and here & given)
        return labels if here <= {*HEADING_MEANINGS} and not is_own else {}

    def _continues(self, labels: Labels) -> bool:
        """Whether a line adds to the record above it, and is not a problem of its own."""
        if len(self._record) >= MOST_LABELS:
            return False
        above, here = self._meanings(self._record), self._meanings(labels)
        if not above or (above & here) - {"", IGNORE} or self._record.keys() & labels.keys():
            return False
        if not above & _HOLDS or not here & {*_HOLDS, "name"}:
            return True
        return "name" not in here and not (above | here) & _ALL_HOLDS

    def _labels(self, line: str) -> Labels:
        """Split a line into labels and values. Holds with no label get ``moves`` or ``frames``."""
        if not line.strip(",; \t"):
            return {}
        found = {label.lower() for label in re.findall(_LABEL, line, re.IGNORECASE)}
        has_ends = bool(_START_LABEL.search(line)) and bool(found & {"finish", "end", "top"})
        if not has_ends and (pair := re.fullmatch(r"([^:=]+?)\s*[:=]\s*(.*)", line)):
            label, value = pair.groups()
            if label.lower() == "name" or self._is_label(label, value):
                return {"name" if label.lower() == "name" else label: value}
        pairs: list[tuple[str, object]] = []
        if has_ends or re.match(r"(holds|start|middle|finish|end|top|feet)\s*[:=]", line, re.I):
            name, *parts = re.split(rf"{_LABEL}\s*[:=]?", line, flags=re.IGNORECASE)
            for label, part in zip(map(str.lower, parts[::2]), parts[1::2], strict=True):
                value = _without_extras(part, pairs) if meaning_of(label) in _HOLDS else part
                pairs.append((label, value.strip(" ,;")))
        else:
            name, _, holds = line.rpartition(":")
            holds = _without_extras(holds, pairs).strip(' ,;\t"')
            pairs.append(("frames" if FRAMES.match(holds) else "moves", holds))
        name = name.strip(" :,;")
        return dict_keeping_repeats([("name", name)] * bool(name) + pairs)

    def _is_label(self, label: str, value: str) -> bool:
        """Whether the words before a colon are a label, and not the name of a problem."""
        meaning = self._meaning(label)
        above = self._meanings(self._record)
        is_over_lines = bool(above) and not above & _ALL_HOLDS
        if POSITION.search(value) or FRAMES.match(value):
            if re.search(r"[:=/]", value) or re.fullmatch(_LABEL, label, re.IGNORECASE):
                return False
            is_unfinished = len(above & {"start", "finish"}) == 1
            return is_unfinished or (is_over_lines and meaning in ROLES)
        return meaning not in ("", "name", "id", *_HOLDS) or (is_over_lines and not meaning)

    def _meanings(self, labels: Iterable[str]) -> set[str]:
        return set(map(self._meaning, labels))


def _without_extras(holds: str, pairs: list[tuple[str, object]]) -> str:
    """Return the holds' text without any grade, angle, rule or flag. Append those to ``pairs``."""
    for key, pattern in _EXTRAS.items():
        if match := re.search(pattern, holds, re.IGNORECASE):
            pairs.append((key, match[match.lastindex or 0].strip()))
            holds = f"{holds[: match.start()]} {holds[match.end() :]}"
    return holds
