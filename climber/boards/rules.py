"""Parses the named rules of a problem, such as "Footless + kickboard" or "No matching"."""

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
    """What a problem forbids. By default, nothing."""

    no_kickboard: bool = False
    footless: bool = False  # above the kickboard
    no_matching: bool = False


def read_rules(names: list[str]) -> tuple[Rules, list[str]]:
    """The rules that these names set, and a remark for each name that is not the default rule."""
    rules = Rules()
    remarks = []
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
    """Whether a rule is about the ``hands`` or the ``feet``.

    One rule overrides another only if both are about the same limbs.
    """
    return "hands" if "match" in name.casefold() else "feet"


def mentioned_rules(description: str) -> list[str]:
    """A remark for each rule that a setter's description mentions.

    These are not enforced, because free text can mention a rule without setting it.
    """
    mentions = dict.fromkeys(match[0].lower() for match in _MENTION.finditer(description))
    return [f"its description says {each!r}, which is not enforced" for each in mentions]
