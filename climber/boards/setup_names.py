"""The names and ids of MoonBoard set-ups, and patterns that find a set-up or an angle in text.

A set-up is one arrangement of holds on the board, such as 2016 or Masters 2019.
"""

import re

from climber.boards.sheets.cells import DEGREE_SUFFIX

SETUP_2016 = "MoonBoard 2016"
UNKNOWN_SETUP = "MoonBoard of an unknown set-up"
UNKNOWN_MINI = f"Mini {UNKNOWN_SETUP}"
LATER_SETUP = "MoonBoard of a set-up after 2016"
# The boards that need a placements table.
PLACED_BOARDS = re.compile("(?<![a-z])(?:kilter|tension)", re.IGNORECASE)
YEARS = "2010|2016|2017|2019|2020|2024|2025"
# By the value of "holdsetup" in the MoonBoard app's exports.
SETUP_IDS = {
    "1": SETUP_2016,
    "15": "MoonBoard Masters 2017",
    "17": "MoonBoard Masters 2019",
    "19": "Mini MoonBoard 2020",
    "21": "MoonBoard 2024",
    "22": "Mini MoonBoard 2025",
    "23": "MoonBoard 2010",
}
MINI_YEARS = ("2020", "2025")  # the years in which only the Mini had a new set-up
# By the "mb_type" of smchase/Moonboard-Guidebook.
GUIDEBOOK_TYPES = {
    "0": f"{SETUP_2016} 40°",
    "1": f"{SETUP_IDS['15']} 25°",
    "2": f"{SETUP_IDS['15']} 40°",
    "3": f"{SETUP_IDS['17']} 25°",
    "4": f"{SETUP_IDS['17']} 40°",
    "5": f"{SETUP_IDS['19']} 40°",
}

_MOON = r"(?:moon\W?(?:board)?|mb)"
_SETUP = r"(?:hold\W?)?set\W?up"
_IN_TITLE = re.compile(
    rf"\b(?:(?:mini )?{_MOON}\W{{0,3}}(?:masters |mini |{_SETUP}\W{{0,3}})?"
    rf"|(?:masters|mini|{_SETUP})\W{{0,3}})(?:{YEARS})(?!\d)"
    rf"|\b(?:{YEARS}) (?:(?:mini )?moon\W?board|masters|{_SETUP})|\bmini {_MOON}\b|\b{_MOON} mini",
    re.IGNORECASE,
)
_MINI = re.compile(rf"(?<![a-z]){_MOON}?mini(?:{_MOON}|board)?(?![a-z])", re.IGNORECASE)
_MOONBOARD = re.compile(
    rf"moon\W?board|(?<![a-z])(?:{_MOON}|masters)(?![a-z])|^(?:{_SETUP}\W*)?(?:{YEARS})\b",
    re.IGNORECASE,
)
_SEASON = re.compile(r"(?<!\d)2024-25$")
_OTHER_YEARS = YEARS.replace("|2016", "")
# A later year than 2019 is more often a date, so it counts only alone or beside a word for a board.
_HINT = re.compile(
    r"\b(?:mini|masters|kilter|tension board)\b|(?<![\d./-])201[79](?![./-]?\d)"
    rf"|^\W*(?:{_OTHER_YEARS})\W*$|\b(?:{_OTHER_YEARS}) (?:board|holds|set)"
    rf"|board\W*(?:{_OTHER_YEARS})(?![./-]?\d)",
    re.IGNORECASE,
)
ANGLE_IN_TEXT = re.compile(
    rf"(?<![\w.,])(-?\d{{1,3}}(?:[.,]\d+)?) ?{DEGREE_SUFFIX}(?![cf]\b)|@ ?(\d\d)\b"
    r"|(?<=(?<!\d)20\d\d[-_ ])(25|40)$",
    re.IGNORECASE,
)


def setup_name(name: str) -> str:
    """Normalise a set-up's name.

    Any spelling of the 2016 set-up gives ``SETUP_2016``, and a bare year gives ``MoonBoard YEAR``.
    """
    if re.fullmatch(rf"({_MOON}\W*)?2016\W*({_MOON}|{_SETUP})?", name, re.IGNORECASE):
        return SETUP_2016
    return f"MoonBoard {name}" if re.fullmatch(r"20\d\d", name) else name


def is_moonboard(name: str) -> bool:
    """Whether a board's name is a MoonBoard's, and not another maker's or a home board's."""
    return is_mini(name) or bool(_MOONBOARD.search(name))


def is_mini(name: str) -> bool:
    """Whether a set-up's name is a Mini MoonBoard's."""
    return bool(_MINI.search(name))


def is_vague(listed: str) -> bool:
    """Whether the board name in a record is empty, or could mean any MoonBoard."""
    return listed.casefold() in ("", "moonboard", UNKNOWN_SETUP.casefold())


def is_compatible(listed: str, named: str) -> bool:
    """Whether a record's board name is vague enough for the name from --board to replace it."""
    is_later = listed == LATER_SETUP and named != SETUP_2016
    return is_later or is_vague(listed)


def split_angle(name: str) -> tuple[str, str]:
    """Split ``MoonBoard 2019 at 25°`` into the set-up and the angle. Either may be empty."""
    if not (match := ANGLE_IN_TEXT.search(name)):
        return name, ""
    rest = re.sub(r"(\bat)?\W*$", "", name[: match.start()]) + name[match.end() :].rstrip(")")
    return rest.strip(), match[match.lastindex or 0]


def without_season(title: str) -> str:
    """Remove the season from a title such as ``Log 2024-25``, so 25 is not read as an angle.

    A title that names a set-up, such as ``MoonBoard 2024-25``, does end in an angle, and is kept.
    """
    return title if _IN_TITLE.search(title) else _SEASON.sub("", title)


def names_another_setup(text: str) -> bool:
    """Whether free text names a MoonBoard set-up other than 2016."""
    return parse_title(text).get("board", SETUP_2016) != SETUP_2016


def hints_at_another_board(title: str) -> bool:
    """Whether a title names no set-up but suggests one other than 2016: ``My Mini problems``."""
    return "board" not in parse_title(title) and bool(_HINT.search(title[:500].replace("_", " ")))


def parse_title(title: str) -> dict[str, object]:
    """The set-up and the angles named in a line of free text, as a record's keys and values."""
    title = title[:500].replace("_", " ")
    stated: dict[str, object] = {}
    if setups := dict.fromkeys(map(setup_name, _IN_TITLE.findall(title))):
        stated["board"] = next(iter(setups)) if len(setups) == 1 else UNKNOWN_SETUP
    for number, match in enumerate(ANGLE_IN_TEXT.finditer(without_season(title)), start=1):
        # Each angle gets a key of its own, so that two different ones are refused as a conflict.
        stated["angle" + " " * number] = match[match.lastindex or 0]
    return stated
