"""Problems as people type them: ``Warm-up: F5 / J8 I11 G13 / E18 6B+``."""

import re
from collections.abc import Iterable, Iterator

from climber.base.errors import InputError
from climber.boards.exports.frames import FRAMES
from climber.boards.exports.headings import SHARED, Sections, said_in_line
from climber.boards.moonboard import POSITION
from climber.boards.rules import RULE_WORDS
from climber.boards.sheets.cells import DEGREES
from climber.boards.sheets.columns import IGNORE, ROLES, meaning_of
from climber.boards.sheets.context import Reading
from climber.boards.sheets.csv_sheet import lines_of
from climber.boards.sheets.fields import Found, without_loss

LONGEST_LINE = 5000  # characters
MOST_LABELS = 50  # of one problem

Labels = dict[str, object]

_WHOLE = {"holds", "frames"}  # the meanings that list all of a problem's holds
_HOLDS = {*_WHOLE, *ROLES}
# The second kind are common words of names, and are labels only before a colon.
_LABEL = (
    r"\b(name|grade|angle|holds|start|middle|finish|end|top|feet(?! follow)"
    r"|(?:board|set-?up|rules|method|benchmark|mirrored|hands|mid)(?=\s*[:=]))\b"
)
_TWO_HOLDS = re.compile(rf"{POSITION.pattern}(?:\W|{_LABEL})+{POSITION.pattern}", re.IGNORECASE)
# Not the word in a name such as "Start to finish".
_START_LABEL = re.compile(r"\bstart\b\W*[a-z]? ?\d", re.IGNORECASE)
_ROW_FIRST = re.compile(r"\b\d\d?[d-k]\b", re.IGNORECASE)
# What may stand among the holds. Each pattern's last group is the value.
_EXTRAS = {
    "grade": r"(?<![\w/])\(?(\d[abc]\+?(?:/v\d+)?|v\d+|[45]\+)\)?(?![\w+])",
    "angle": rf"@\s*(-?[\d.]+) ?{DEGREES}?|(?:\bat )?(-?\b[\d.]+) ?{DEGREES}",
    "benchmark": r"\b(benchmark)\b",
    "mirrored": r"\b(mirrored)\b",
    "rules": rf"\b((?:{RULE_WORDS})[a-z +]*)(?!\w)",
}


def looks_typed(text: str) -> bool:
    """Whether it has a frames string, or one position on a MoonBoard after another."""
    return any(pattern.search(text, 0, 100_000) for pattern in (FRAMES, _TWO_HOLDS))


def typed_records(text: str, reading: Reading) -> Iterator[Found]:
    """One may run over lines of a label or a hold each. A heading holds until it is changed."""
    reader = _Reader(reading)
    for number, line in enumerate(map(str.strip, lines_of(text)), start=1):
        yield from reader.take(number, line)
    yield from reader.close()
    reader.sections.finish()


class _Reader:
    def __init__(self, reading: Reading) -> None:
        self._reading = reading
        self.sections = Sections(reading.glossary)
        self._meaning = self.sections.meaning
        self._record: Labels = {}
        self._opened = 0  # the record's first line
        self._column: list[str] = []  # its holds, if they come one to a line

    def take(self, number: int, line: str) -> Iterator[Found]:
        """Read a line, and give the record that it ends."""
        if len(line) > LONGEST_LINE:
            yield from self.close()
            yield Found(number, InputError(f"a line is limited to {LONGEST_LINE:,} characters"))
            return
        line = " ".join(line.split())
        is_hold = bool(POSITION.fullmatch(line.rstrip(",;")))
        if is_hold and self._column:
            self._column.append(line)
            return
        is_comment = line.startswith(("#", "//"))
        labels = {} if is_comment else self._labels(line)
        if heading := self._as_heading(line, labels):
            yield from self.close()
            self.sections.add_heading(number, heading)
        elif labels and self._continues(labels):
            self._end_column()
            self._record |= labels
            self._column = [line] * is_hold
        elif not is_comment:
            yield from self.close()
            self._opened = number
            self._record = labels
            self._column = [line] * is_hold

    def close(self) -> Iterator[Found]:
        """Give the record that is open."""
        self._end_column()
        record, self._record = self._record, {}
        holds = (str(value) for key, value in record.items() if self._meaning(key) in _HOLDS)
        if match := _ROW_FIRST.search(" ".join(holds)):  # 7A would be both a hold and a grade
            yield Found(self._opened, InputError(f"type the letter of {match[0]!r} first"))
        elif record:
            self.sections.add_problem()
            yield Found(self._opened, record, (self.sections.in_force,))

    def _end_column(self) -> None:
        """Move the holds that were typed one to a line into the open record."""
        if self._column:
            self._record["moves"] = " ".join(self._column)
            self._column = []

    def _as_heading(self, line: str, labels: Labels) -> Labels:
        """What a line says of all the problems below it, if it is a heading."""
        above = self._meanings(self._record)
        is_unfinished = above and not above & _WHOLE and not above >= {"start", "finish"}
        if not line or is_unfinished or POSITION.search(line) or FRAMES.search(line):
            return {}
        if not labels or "moves" in labels:  # a comment, or free text
            return said_in_line(line, self._reading)
        here = self._meanings(labels)
        # Straight under a problem a label is that problem's, unless it changes what holds for it.
        given = above | self._meanings(self.sections.in_force)
        is_own = above and not (above & _WHOLE and here & given)
        return labels if here <= {*SHARED} and not is_own else {}

    def _continues(self, labels: Labels) -> bool:
        """Whether a line adds to the record above it, and is not a problem of its own."""
        if len(self._record) >= MOST_LABELS:
            return False
        above, here = self._meanings(self._record), self._meanings(labels)
        if not above or (above & here) - {"", IGNORE} or self._record.keys() & labels.keys():
            return False
        if not above & _HOLDS or not here & {*_HOLDS, "name"}:
            return True
        return "name" not in here and not (above | here) & _WHOLE

    def _labels(self, line: str) -> Labels:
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
        return without_loss([("name", name)] * bool(name) + pairs)

    def _is_label(self, label: str, value: str) -> bool:
        """Whether the words before a colon are a label, and not the name of a problem."""
        meaning, above = self._meaning(label), self._meanings(self._record)
        is_over_lines = bool(above) and not above & _WHOLE
        if POSITION.search(value) or FRAMES.match(value):
            if re.search(r"[:=/]", value) or re.fullmatch(_LABEL, label, re.IGNORECASE):
                return False
            is_unfinished = len(above & {"start", "finish"}) == 1
            return is_unfinished or (is_over_lines and meaning in ROLES)
        return meaning not in ("", "name", "id", *_HOLDS) or (is_over_lines and not meaning)

    def _meanings(self, labels: Iterable[str]) -> set[str]:
        return set(map(self._meaning, labels))


def _without_extras(holds: str, pairs: list[tuple[str, object]]) -> str:
    """Move a grade, an angle and the like from among the holds into the pairs."""
    for key, pattern in _EXTRAS.items():
        if match := re.search(pattern, holds, re.IGNORECASE):
            pairs.append((key, match[match.lastindex or 0].strip()))
            holds = f"{holds[: match.start()]} {holds[match.end() :]}"
    return holds
