"""The hour and the weather. Each wall has its own, so that no two levels in a row look alike."""

import math
import zlib
from typing import NamedTuple

import numpy as np

from climber.base.vectors import vector
from climber.render.materials.palette import Colour, rgb
from climber.wall.model import Wall

STORMY = 8.0  # m/s of wind


class Daylight(NamedTuple):
    """The colours of a scene's light and sky. No light is tinted enough to hide a hold's colour."""

    sun: Colour
    sky: Colour  # the light on a surface that faces up
    bounce: Colour  # and on one that faces down
    haze: Colour
    zenith: Colour
    cloud: Colour
    peaks: Colour  # their shaded sides
    grass: Colour
    leaves: Colour
    clouds: int = 22
    visibility: float = 330.0  # m over which contrast falls to 1/e


NOON = Daylight(
    (0.6, 0.55, 0.46),
    (0.62, 0.67, 0.77),
    (0.48, 0.46, 0.44),
    haze=rgb(0xCCE0F2),
    zenith=rgb(0x3580DE),
    cloud=rgb(0xFFFFFF),
    peaks=rgb(0x6785B0),
    grass=rgb(0x86AC58),
    leaves=rgb(0x6FA644),
)
MORNING = Daylight(
    (0.6, 0.53, 0.44),
    (0.62, 0.66, 0.77),
    (0.5, 0.47, 0.47),
    haze=rgb(0xF3E4D4),
    zenith=rgb(0x5B9BDA),
    cloud=rgb(0xFFF6EC),
    peaks=rgb(0x7F8FB5),
    grass=rgb(0x8DB262),
    leaves=rgb(0x9DBB4C),
    clouds=12,
)
EVENING = Daylight(
    (0.67, 0.54, 0.37),
    (0.57, 0.62, 0.77),
    (0.48, 0.46, 0.48),
    haze=rgb(0xFBCD9E),
    zenith=rgb(0x5272BC),
    cloud=rgb(0xFFE3C8),
    peaks=rgb(0x75699C),
    grass=rgb(0x92B35C),
    leaves=rgb(0xDB8A30),
)
STORM = Daylight(
    (0.46, 0.45, 0.42),
    (0.62, 0.67, 0.75),
    (0.47, 0.48, 0.5),
    haze=rgb(0xC0CBD4),
    zenith=rgb(0x526781),
    cloud=rgb(0xD5DCE4),
    peaks=rgb(0x56677F),
    grass=rgb(0x7C9C60),
    leaves=rgb(0xC9962F),
    clouds=44,
)
DUSK = Daylight(
    (0.58, 0.42, 0.33),
    (0.5, 0.54, 0.76),
    (0.4, 0.39, 0.48),
    haze=rgb(0xDDA99E),
    zenith=rgb(0x2B3C7E),
    cloud=rgb(0xF0BBB0),
    peaks=rgb(0x4C4A80),
    grass=rgb(0x76965C),
    leaves=rgb(0x5E8F4A),
    clouds=12,
)
FAIR = (NOON, EVENING, MORNING)


def blended(first: Daylight, second: Daylight, share: float) -> Daylight:
    """The light some of the way from one to another, with the usual clouds and haze."""
    colours = np.add(np.multiply(first[:-2], 1 - share), np.multiply(second[:-2], share))
    sun, sky, bounce, haze, zenith, cloud, peaks, grass, leaves = map(vector, colours)
    return Daylight(sun, sky, bounce, haze, zenith, cloud, peaks, grass, leaves)


def name_hash(wall: Wall) -> int:
    """A stable hash of a wall's name, which picks its daylight and its paint."""
    return zlib.crc32(wall.whole.name.encode(errors="replace"))


def daylight_of(wall: Wall) -> Daylight:
    """Dusk for sentries, a storm for a strong wind, and otherwise a fair day."""
    if wall.sentries:
        return DUSK
    if wall.wind and math.hypot(*wall.wind.velocity) >= STORMY:
        return STORM
    return FAIR[name_hash(wall) % len(FAIR)]
