"""Parses headings: titles and comments that give a set-up, angle or rule to the problems below."""

import re
from collections.abc import Mapping

from climber.base.errors import InputError
from climber.boards.rules import RULE_WORDS, limbs_of_rule
from climber.boards.setup_names import UNKNOWN_SETUP, hints_at_another_board, parse_title
from climber.boards.sheets.columns import meaning_of
from climber.boards.sheets.context import ReadContext
from climber.boards.sheets.user_mappings import UserMappings

HEADING_MEANINGS = ("angle", "setup", "board", "rules", "mirrored")  # that a heading may give

# A label and its value, which may have a decimal comma.
_PAIR = re.compile(r"([^:=,;\t|]+)[:=,;\t|]+( *-?\d\d?,\d(?!\d)[^:=,;\t|]*|[^:=,;\t|]*)")
_OF_ONE_PROBLEM = re.compile(r"\b([4-9][abc]|v\d\d?|benchmarks?)\b", re.IGNORECASE)


class HeadingScope:
    """Tracks which heading values are active. Each stays so until a heading changes it."""

    def __init__(self, mappings: UserMappings) -> None:
        self._mappings = mappings
        self.active: Mapping[str, object] = {}
        self._has_problems = False
        self._new_rules: dict[str, object] = {}  # of the headings since the last problem
        self._footer = 0  # the line of the first heading, if it has problems above and none below

    def add_heading(self, number: int, heading: Mapping[str, object]) -> None:
        if self._has_problems and not self.active:
            self._footer = number
        changed = set(map(self.meaning, heading))
        kept = {k: v for k, v in self.active.items() if self.meaning(k) not in changed}
        self._add_rules({k: v for k, v in heading.items() if self.meaning(k) == "rules"})
        self.active = {**kept, **heading, **self._new_rules}

    def add_problem(self) -> None:
        self._has_problems = True
        self._new_rules = {}
        self._footer = 0

    def finish(self) -> None:
        """Refuse a file whose only headings follow all its problems, as they may be footers."""
        if self._footer:
            raise InputError(
                f"line {self._footer}: this heading has no problem under it; "
                "move it above those that it is about, or remove it"
            )

    def meaning(self, label: str) -> str:
        """A label's meaning, with a set-up counted as a board."""
        return meaning_of(self._mappings.column(label.strip())).replace("setup", "board")

    def _add_rules(self, rules: dict[str, object]) -> None:
        """Merge the rules of consecutive headings: one may be for feet and one for hands."""
        decided = {limbs_of_rule(str(rule)) for rule in rules.values()}
        for label, rule in self._new_rules.items():
            if limbs_of_rule(str(rule)) not in decided:
                unused = label
                while unused in rules:
                    unused += " "
                rules[unused] = rule
        self._new_rules = rules


def parse_heading(text: str) -> dict[str, object]:
    """The set-up and the angle in a title. A mere hint at another board gives ``UNKNOWN_SETUP``."""
    stated = parse_title(text)
    if hints_at_another_board(text):
        stated["board"] = UNKNOWN_SETUP
    return stated


def parse_heading_line(line: str, context: ReadContext) -> dict[str, object]:
    """The values in a heading line, from labels (``Angle: 25``) and free text (``at 25°``).

    What is read from free text is also added to the context's notes.
    """
    line = line[:500].strip().lstrip("#/").replace('"', "")
    labelled: dict[str, object] = {}
    at = 0
    while pair := _PAIR.search(line, at):
        label, value = pair[1].strip(), pair[2].strip()
        meaning = meaning_of(context.mappings.column(label))
        # "MoonBoard: my projects" is a title, and names no set-up.
        is_title = label.casefold() == "moonboard" and not re.match(r"20\d\d$", value)
        if value and meaning in HEADING_MEANINGS and not is_title:
            labelled[label] = value
            line = line[: pair.start()] + line[pair.end() :]
        else:
            at = pair.end(1)
    stated = parse_title(line) if labelled else parse_heading(line)
    for part in re.split(r"[,;\t|()]", line):
        if re.match(RULE_WORDS, part.strip(), re.IGNORECASE):
            stated["rules" + " " * len(stated)] = part.strip()
        elif re.fullmatch(r"\W*(all )?mirrored( problems)?\W*", part, re.IGNORECASE):
            stated["mirrored"] = "yes"
    if match := _OF_ONE_PROBLEM.search(line):
        context.notes.append(
            f"{match[0]!r} in the line {line.strip(' ,;')!r} was not read; "
            "a grade or a benchmark is given with each problem"
        )
    if stated:  # tell the user, as free text is easy to misread
        values = ", ".join(f"{key.strip()} {value}" for key, value in stated.items())
        values = values.replace(UNKNOWN_SETUP, "unknown")
        context.notes.append(f"the line {line.strip(' ,;')!r} was read as a heading: {values}")
    return stated | labelled
