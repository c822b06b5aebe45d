"""A problem's rules for the feet and the hands."""

import re
from typing import NamedTuple

from climber.boards.sheets.columns import fold_key

RULE_WORDS = r"feet follow|any marked|footless|campus|no (kick|match|feet)|screw.?ons|any feet"

_USUAL = re.compile(
    r"(feetfollowhands|anymarkedholds|ffh|tracking)((and|plus)?kick(board|er))?"
    r"|standard|normal|default|usual"
)
_NO_KICKBOARD = re.compile(rf"({_USUAL.pattern})?(no|without)kick(board|er)")
_FOOTLESS = re.compile(r"footless|campus|nofeet")
_KICKBOARD_ONLY = re.compile(r"footless(and|plus|with)?kick(board|er)|kick(board|er)only")
_NO_MATCHING = re.compile(r"nomatch(ing|es)?")
_MENTION = re.compile(
    r"\b(no[ -]?(match(ing)?|feet|kick(board|er))|footless|campus)\b", re.IGNORECASE
)


class Rules(NamedTuple):
    """What a problem forbids. The usual one forbids nothing."""

    no_kickboard: bool = False
    footless: bool = False  # above the kickboard
    no_matching: bool = False


def read_rules(names: list[str]) -> tuple[Rules, list[str]]:
    """What some named rules allow, and a remark on each that is not the usual one."""
    rules, remarks = Rules(), []
    for name in dict.fromkeys(names):
        key = fold_key(name)
        if _NO_KICKBOARD.fullmatch(key):
            rules = rules._replace(no_kickboard=True)
            remarks.append(f"by its rule {name!r} the feet stay off the kickboard")
        elif _FOOTLESS.fullmatch(key):
            rules = rules._replace(no_kickboard=True, footless=True)
            remarks.append(f"by its rule {name!r} the feet take nothing")
        elif _KICKBOARD_ONLY.fullmatch(key):
            rules = rules._replace(footless=True)
            remarks.append(f"by its rule {name!r} the feet take only the kickboard")
        elif _NO_MATCHING.fullmatch(key):
            rules = rules._replace(no_matching=True)
            remarks.append(f"by its rule {name!r} the hands share only the start and the finish")
        elif not _USUAL.fullmatch(key):
            remarks.append(f"its rule {name!r} is not enforced")
    return rules, remarks


def limbs_of_rule(name: str) -> str:
    """``hands`` or ``feet``. A rule takes the place of another only if both are for the same."""
    return "hands" if "match" in name.casefold() else "feet"


def mentioned_rules(description: str) -> list[str]:
    """A remark on each rule that a setter's free text seems to set. It may only speak of one."""
    mentions = dict.fromkeys(match[0].lower() for match in _MENTION.finditer(description))
    return [f"its description says {each!r}, which is not enforced" for each in mentions]
