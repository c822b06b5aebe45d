"""Maps the many spellings of a column's name, or a record's key, to its meaning.

A meaning is our own name for a column, such as ``start`` or ``grade``.
"""

import re
from collections.abc import Mapping
from functools import lru_cache

IGNORE = "ignore"  # the meaning of a column that does not affect a wall
UNKNOWN = ""
ROLES = ("start", "middle", "finish", "feet")


@lru_cache(4096)
def fold_key(key: str) -> str:
    """The form in which columns and keys are compared: ``Is Start`` is ``isstart``."""
    return re.sub(r"[\W_]", "", key.casefold())


class ColumnAliases:
    """Meanings, each with a regular expression for its other spellings after ``fold_key``."""

    def __init__(self, spellings: Mapping[str, str]) -> None:
        self.meanings = tuple(spellings)
        groups = (f"(?P<{name}>{fold_key(name)}|{each})" for name, each in spellings.items())
        self._pattern = re.compile("|".join(groups))

    def meaning(self, column: str) -> str:
        """The meaning of a column's name, or ``UNKNOWN``."""
        match = self._pattern.fullmatch(fold_key(column))
        return match.lastgroup or UNKNOWN if match else UNKNOWN


_PROBLEM = "(problem|climb|route|boulder)?"
_HOLDS = r"(hand)?(holds?|positions?)?(left|right)?\d*"
_IS = "(is)?"

RECORD_KEYS = ColumnAliases(
    {
        "name": f"{_PROBLEM}(name|title)(?<!bouldername)|problem|climb|route|boulder",
        "id": f"{_PROBLEM}(api|site|uu)?id",
        "holds": r"(all)?(moves?|holds?)(list|used)?\d*|positions",
        "start": f"sh|(left|right)?start(s|ing)?(hands?)?{_HOLDS}",
        "middle": f"ih|(mid(dle)?|intermediates?|hands?|other){_HOLDS}(?<!other)",
        "finish": f"fh|(finish(es|ing)?|end(ing)?|top){_HOLDS}",
        "feet": r"(start(ing)?)?(feet|foot)(only)?(holds?|chips?)?\d*",
        "frames": "framesstring",
        "grade": f"{_PROBLEM}(official|listed|display(ed)?)?grade|bouldername",
        "font_grade": "(grade)?(font(ainebleau)?|fb)(grade|scale)?",
        "v_grade": "v(scale)?|gradev(scale)?|(grade)?hueco(grade)?",
        "user_grade": "(logged|community|consensus|setters?)grade",
        "difficulty": "displaydifficulty|difficultyaverage",
        "benchmark": f"{_IS}(benchmark(s|ed|difficulty)?|bm)",
        "angle": f"(wall|board|{_PROBLEM})(angle|overhang|steepness|incline|inclination|tilt)"
        "(in)?(deg(rees?)?)?|degrees|(moonboard)?configuration",
        "angle_id": "(moonboard)?configurationid",
        "setup": "(hold|board|moonboard)?setup(id|name|year)?",
        "board": "(moon)?board(name|type|version|year|layout)?|layout(name)?",
        "layout_id": "boardid",
        "mb_type": "mbtype",
        "hold_sets": "holdset|holdssetup",
        "configurations": "(climb)?stats",
        "rules": f"{_PROBLEM}method|(foot|feet)?rules?",
        "no_match": f"{_IS}nomatch(ing)?",
        "matching": "(match|matching)allowed|allowmatch(ing)?",
        "footless": f"{_IS}(footless|campus|nofeet)",
        "no_kickboard": f"{_IS}nokick(board|er)",
        "kickboard": "(uses?|allow|with)?kick(board|er)(allowed)?",
        "mirrored": f"{_IS}(mirror(ed)?|flipped)",
        "description": "desc",
        "primary": "isprimary",
        "repeats": "ascents|ascensionistcount",
        IGNORE: "ignored",
    }
)
# The keys of one hold in a list of them.
MOVE_KEYS = ColumnAliases(
    {
        "position": "description|hold|pos|coord(inate)?|location|cell|p",
        "c": "c",  # the column, with 0 for A
        "column": "col",
        "row": "r",
        "role": "(hold|move)?(role|type)|t",
        "start": f"{_IS}start(ing)?(hold)?",
        "finish": f"{_IS}(end|finish|top)(hold)?",
        "feet": f"{_IS}(foot|feet)(only|hold)?",
        IGNORE: "(problem|api|hold)?id|order|index|seq(uence)?|hand|ismatch",
    }
)

# For each meaning, the words in an unknown column's name that suggest it.
_SUGGESTIVE_WORDS = {
    "holds": r"(hand|foot)?holds?|moves?|placements?|start|finish|frames",
    "angle": r"angles?|overhang|steep\w*|inclin\w*|tilt|slope|deg|degrees?|neigung|winkel",
    "grade": r"\w*grades?|difficulty|font",
    "board": r"(hold)?set_?ups?|layout|(moon)?board|mini",
    "rules": r"rules?|method|feet|foot|footless|campus|kick\w*|(no)?match\w*",
    "mirrored": r"mirror\w*|flip\w*|revers\w*|\w*spiegel\w*|miroir|espejo|specchi\w*",
    "benchmark": r"benchmarks?",
}
_STATISTIC_WORDS = re.compile(r"counts?|num|n|total|avg|breakdown|pace|created|url|image|video")
_UNRELATED = re.compile(
    r"date\w*|time\w*|timestamp|updated|inserted|deleted|generated|setters?|setby|author|user"
    r"|username|fa|ascender|ascents?|repeats?|attempts?|tries|sends?|sent|sessions?|stars?|rating"
    r"|quality|score|likes?|views?|crux|videos|link|colou?r"
    r"|pages?|limit|offset|errors?|report"
)
# The other keys of the boards' own exports.
_UNUSED = re.compile(
    r"is(master|assessmentproblem|competitionproblem|draft|listed)|(up|down)graded|active|hsm"
    r"|problemtype|locations|coordinates|states|primaryangle|aggregateresults|format|unnamed0"
    r"|edge(left|right|top|bottom)"
)
_WRAPPERS = re.compile(r"meta(data)?|info|settings|config|options|header|details|problem|climb")
_NAME_KEYS = re.compile(r"description|name|label|title|value|year|degrees")
_NESTED_MEANINGS = ("setup", "board", "angle", "grade", "rules")  # may be dicts with a name


@lru_cache(4096)
def meaning_of(column: str) -> str:
    """The meaning of a record's key, or ``IGNORE``, or ``UNKNOWN``.

    A nested key is dotted, as in ``holdsetup.description``.
    """
    if meaning := RECORD_KEYS.meaning(column):
        return meaning
    parent, _, child = column.rpartition(".")
    if fold_key(parent) and fold_key(child) and (meaning := _meaning_within(parent, child)):
        return meaning
    words = _words(column)
    is_count = any(map(_STATISTIC_WORDS.fullmatch, words)) and suggested_by(column) != "angle"
    if is_count or _UNUSED.fullmatch(fold_key(column)):
        return IGNORE
    is_unrelated = any(map(_UNRELATED.fullmatch, words)) and not suggested_by(column)
    return IGNORE if is_unrelated else UNKNOWN


def suggested_by(column: str) -> str:
    """The meaning that a word in an unknown column's name suggests, or ``UNKNOWN``."""
    parent, _, child = column.rpartition(".")
    words = _words(child if RECORD_KEYS.meaning(parent) == "holds" else column)
    for meaning, pattern in _SUGGESTIVE_WORDS.items():
        if any(re.fullmatch(pattern, word) for word in words):
            return meaning
    return UNKNOWN


def _meaning_within(parent: str, child: str) -> str:
    """The meaning of the nested key ``parent.child``."""
    if parent.count(".") > 4:
        return UNKNOWN
    outer, inner = meaning_of(parent), meaning_of(child)
    if outer == IGNORE:
        return IGNORE
    if outer == "holds" or _WRAPPERS.fullmatch(fold_key(parent)):
        return inner
    if outer not in _NESTED_MEANINGS:
        return UNKNOWN
    if _NAME_KEYS.fullmatch(fold_key(child)):
        return outer
    if inner == "id":
        return {"setup": "setup", "board": "layout_id"}.get(outer, IGNORE)
    if inner in (*_NESTED_MEANINGS, "font_grade", "v_grade", "mirrored"):
        return inner
    # The rest of these two tables of the MoonBoard's are about the set-up, and not the problem.
    return IGNORE if fold_key(parent) in ("holdsetup", "moonboardconfiguration") else UNKNOWN


def _words(column: str) -> list[str]:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", column[:200])
    return re.findall(r"[^\W\d_]+", re.sub(r"set\W?up", "setup", spaced.casefold()))
