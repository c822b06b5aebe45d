"""The codes of generated routes. They hold what the setter was given, and not the holds."""

import datetime
import zlib
from dataclasses import replace

from climber.base.errors import InputError
from climber.base.values import Number, checked
from climber.levels.dailies import PREFIX, daily, daily_named
from climber.sharing.packing import Packer, Unpacker
from climber.solver.setting.recipe import Recipe
from climber.wall.model import Wall

FIRST_DAY = datetime.date(2020, 1, 1)
DAYS = 2**15
FINGERPRINT_BASE = 1024
RANGES = {"overhang": Number(-20, 45), "hardness": Number(-1, 2), "length": Number(2, 50)}


def date_of_daily(wall: Wall) -> datetime.date | None:
    """The date in a daily route's name, or None for any other wall."""
    day = wall.name.removeprefix("Daily ")
    return (
        datetime.date.fromisoformat(day) if day != wall.name and daily_named(PREFIX + day) else None
    )


def pack_daily(wall: Wall, packer: Packer) -> bool:
    """Pack a wall if it is a daily route, and return whether it is."""
    if date := date_of_daily(wall):
        packer.digit((date - FIRST_DAY).days, DAYS)
        packer.digit(_fingerprint(daily(date).wall()), FINGERPRINT_BASE)
    return date is not None


def unpack_daily(numbers: Unpacker) -> Wall:
    date = FIRST_DAY + datetime.timedelta(numbers.digit(DAYS))
    return _verified(daily(date).wall(), numbers)


def pack_route(wall: Wall, packer: Packer) -> bool:
    """Pack a wall if its description has the setter's recipe, and return whether it has."""
    if (recipe := Recipe.in_description(wall.description)) is None:
        return False
    packer.grade(wall.grade)
    packer.whole(recipe.seed)
    for name in RANGES:
        packer.decimal(getattr(recipe, name))
    packer.digit(_fingerprint(_route(recipe)), FINGERPRINT_BASE)
    return True


def unpack_route(numbers: Unpacker) -> Wall:
    grade = numbers.grade()
    recipe = Recipe(numbers.whole(), *(numbers.decimal() for _ in RANGES))
    return replace(_verified(_route(recipe), numbers), grade=grade)


def _route(recipe: Recipe) -> Wall:
    for name, limits in RANGES.items():
        checked(name, limits, getattr(recipe, name))
    return recipe.route()


def _fingerprint(wall: Wall) -> int:
    """A small hash of the holds, by which a change to the setter is noticed."""
    holds = [
        f"{hold.kind} {hold.at[0]:z.2f} {hold.at[1]:.2f} {hold.depth:.4f} {hold.rotation:z.0f}"
        for hold in wall.holds.values()
    ]
    return zlib.crc32(" ".join(holds).encode()) % FINGERPRINT_BASE


def _verified(wall: Wall, numbers: Unpacker) -> Wall:
    if numbers.digit(FINGERPRINT_BASE) != _fingerprint(wall):
        raise InputError("another version of Climber set this route; ask for its wall file")
    return wall
