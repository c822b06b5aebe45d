"""Spells a number as a code that people can type, and reads one back however it was typed.

The alphabet is Crockford's base 32. A code is a letter for its kind, the number, and a checksum.
"""

import hashlib
import re
import unicodedata
from collections.abc import Iterator

from climber.base.errors import InputError

ALPHABET = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"
LOOK_ALIKES = str.maketrans("OILU", "011V")
CHECK_LENGTH = 4  # characters, so one wrong code in a million passes
GROUP = 4  # characters between hyphens
SHORTEST, LONGEST = CHECK_LENGTH + 2, 200  # characters
LONGEST_TEXT = 1000  # characters of what is typed or pasted
LONGEST_MENDED = 80  # characters of a code for which a slip is looked for

# What is copied along with a code: a label, or the command that takes it.
_LEAD = re.compile(r".*(?::|\bclimber (?:receive|play)\b|\bcode(?: is)?\s)", re.I | re.DOTALL)


def spell(kind: str, number: int) -> str:
    """The code for a number, after the letter of its kind."""
    body = kind + _digits(number, max(-(-number.bit_length() // 5), 1))
    if len(body) + CHECK_LENGTH > LONGEST:
        raise InputError("it is too large for a code")
    return _grouped(body + _checksum(body))


def read(typed: str) -> tuple[str, int]:
    """A code's kind and number. Case, gaps, punctuation and look-alike letters do not matter."""
    letters = _letters(typed)
    if not _is_sound(letters):
        mended = set(filter(_is_sound, _slips(letters)))
        advice = f"did you mean {_grouped(mended.pop())}?" if len(mended) == 1 else "copy it again"
        raise InputError(f"the code has a wrong, a missing or an extra character; {advice}")
    number = 0
    for letter in letters[1:-CHECK_LENGTH]:
        number = number * len(ALPHABET) + ALPHABET.index(letter)
    return letters[0], number


def _letters(typed: str) -> str:
    if len(typed) > LONGEST_TEXT:
        raise InputError(f"a code has at most {LONGEST} characters")
    text = _LEAD.sub("", unicodedata.normalize("NFKC", typed), count=1)
    letters = "".join(filter(str.isalnum, text)).upper().translate(LOOK_ALIKES)
    if strays := [letter for letter in letters if letter not in ALPHABET]:
        raise InputError(f"a code has only the letters A to Z and digits, not {strays[0]!r}")
    if not SHORTEST <= len(letters) <= LONGEST:
        raise InputError(f"a code has {SHORTEST} to {LONGEST} characters, not {len(letters)}")
    return letters


def _slips(letters: str) -> Iterator[str]:
    """All that is one slip away: a character changed, left out, added, or swapped with the next."""
    for at in range(len(letters) + 1 if len(letters) <= LONGEST_MENDED else 0):
        before, after = letters[:at], letters[at:]
        yield before + after[1:]
        yield before + after[1:2] + after[:1] + after[2:]
        for letter in ALPHABET:
            yield before + letter + after[1:]
            yield before + letter + after


def _is_sound(letters: str) -> bool:
    return _checksum(letters[:-CHECK_LENGTH]) == letters[-CHECK_LENGTH:]


def _checksum(body: str) -> str:
    return _digits(int.from_bytes(hashlib.sha256(body.encode()).digest()[:4]), CHECK_LENGTH)


def _digits(number: int, count: int) -> str:
    """The last ``count`` digits of a number."""
    return "".join(ALPHABET[number >> 5 * place & 31] for place in reversed(range(count)))


def _grouped(letters: str) -> str:
    return "-".join(letters[at : at + GROUP] for at in range(0, len(letters), GROUP))
