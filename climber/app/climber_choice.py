"""Chooses the body that a wall is climbed with."""

from collections.abc import Mapping
from dataclasses import replace

from climber.app.entries import WallEntry, level_of
from climber.app.saves.own_body import OwnBody
from climber.sim.setting_groups.body import BodySettings
from climber.sim.settings import Settings
from climber.wall.model import Wall


def is_own_wall(entry: WallEntry, wall: Wall, key: str) -> bool:
    """Whether it is no level, no lesson and no race, so that the player's own body may climb it."""
    return not (entry.level or entry.lesson or entry.replay or level_of(wall, key))


def standard_settings(entry: WallEntry, wall: Wall, key: str, own_body: OwnBody) -> Settings:
    """The settings that a wall is meant to be climbed with. Any others count as help.

    It may take a second, or raise ``InputError``.
    """
    if level := entry.level or level_of(wall, key):
        return level.settings
    if entry.lesson:
        return entry.lesson.settings
    if own_body.used and is_own_wall(entry, wall, key):
        return replace(Settings(), body=own_body.used.body())
    return Settings()


def changed_body(body: BodySettings, changes: Mapping[str, object]) -> BodySettings:
    """A body under the user's changes. Those that name a profile start afresh from it."""
    base = Settings() if "body.profile" in changes else Settings(body=body)
    return base.override(changes).body
