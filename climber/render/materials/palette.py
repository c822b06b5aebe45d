"""The colours that carry a meaning, as display red, green and blue from 0 to 1."""

from typing import TypeAlias

Colour: TypeAlias = tuple[float, float, float]


def rgb(code: int) -> Colour:
    """The colour written as 0xRRGGBB."""
    return (code >> 16) / 255, (code >> 8 & 255) / 255, (code & 255) / 255


WHITE = rgb(0xFFFFFF)
INK = rgb(0x121821)
MUTED = rgb(0xB4C0CF)
GOOD = rgb(0x62E08A)
WARNING = rgb(0xFFD24A)
BAD = rgb(0xFF6159)
WATCHFUL, ALARM = rgb(0xFFB300), rgb(0xFF2A22)
CANCEL = rgb(0xFF7D6B)
PURSUE = rgb(0x62E08A)
UNSPENT = rgb(0x4A5668)
JOULES = rgb(0x45E0E0)  # left to spend. Yellow is for a high load
# Blue, yellow and a dark vermilion stay apart without red-green vision. Pursue is the same green.
SAFE_COLOURS = {GOOD: rgb(0xA8DCFF), BAD: rgb(0xF0501E), CANCEL: rgb(0xF0701E)}

# In the order of the limbs. The wristbands and shoes wear them too.
LIMB_COLOURS = (rgb(0x2EC5FF), rgb(0xFF9A1F), rgb(0x9C82FF), rgb(0xFF5CB0))

HOLD_COLOURS = {
    "jug": rgb(0x2FB457),
    "edge": rgb(0x2D7BE5),
    "crimp": rgb(0xE5383B),
    "sloper": rgb(0x9557D9),
    "pinch": rgb(0xFFC61A),
    "pocket": rgb(0xF56FB0),
    "foot": rgb(0x474D59),
}


def alarm_colour(alarm: float) -> Colour:
    """A sentry's colour, from calm at 0 to raising the alarm at 1."""
    red, green, blue = (a + alarm**0.5 * (b - a) for a, b in zip(WATCHFUL, ALARM, strict=True))
    return red, green, blue
