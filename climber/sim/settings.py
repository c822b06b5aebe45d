"""All of a simulation's settings, and changes to them by dotted keys."""

import os
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Self

from climber.base.declarations import Declarations, declared, named_by
from climber.base.errors import InputError, located, unknown
from climber.base.files.reading import MEGABYTE
from climber.base.files.toml_tables import Table, read_toml
from climber.base.values import Number, Word, fold_word, version
from climber.body.model_file import check_model
from climber.body.profiles import FIGURES, PROFILES
from climber.sim.setting_groups.body import BodySettings
from climber.sim.setting_groups.drive import DriveSettings
from climber.sim.setting_groups.group import SettingsGroup
from climber.sim.setting_groups.models import FatigueSettings, GripSettings, PhysicsSettings
from climber.sim.setting_groups.motor import MotorSettings
from climber.sim.setting_groups.wall import WallSettings
from climber.wall.parts.variations import Variation

if TYPE_CHECKING:
    from climber.body.grip_model import Grips
    from climber.wall.model import Wall

FORMAT = 1
MAX_BYTES = 1 * MEGABYTE
SEED = Number(0, 2**32 - 1)

PRESETS: Mapping[str, Mapping[str, object]] = {
    "default": {},
    "500j": {"drive.law": "joule", "drive.budget": 500.0, "drive.cancel_share": 0.2},
}


@dataclass(frozen=True, kw_only=True)
class Settings(SettingsGroup):
    """All of a simulation's settings."""

    drive: DriveSettings = field(default_factory=DriveSettings)
    body: BodySettings = field(default_factory=BodySettings)
    fatigue: FatigueSettings = field(default_factory=FatigueSettings)
    motor: MotorSettings = field(default_factory=MotorSettings)
    grip: GripSettings = field(default_factory=GripSettings)
    physics: PhysicsSettings = field(default_factory=PhysicsSettings)
    wall: WallSettings = field(default_factory=WallSettings)

    seed: Annotated[int, SEED.whole] = 0
    """Where the simulation's random numbers start."""

    @property
    def grips(self) -> "Grips":
        """What this climber holds."""
        from climber.body.grip_model import Grips

        return Grips(self.body.fingers, declared("grip").get(self.grip.model))

    @property
    def user_code(self) -> Declarations:
        """The users' law and models that these name."""
        return named_by(self._leaves())

    def vary(self, wall: "Wall") -> "Wall":
        """A wall as the ``wall`` settings change it."""
        from climber.wall.variation import varied

        return varied(wall, self.on(wall).wall.variation)

    def on(self, wall: "Wall") -> Self:
        """With a changed wall's own ``wall`` settings, unless these give any."""
        if self.wall.variation == Variation() != wall.variation:
            return replace(self, wall=WallSettings.of(wall))
        return self

    def flat(self) -> dict[str, object]:
        """Every setting by its dotted key, in the form that ``override`` takes."""
        return dict(self._leaves())

    def override(self, changes: Mapping[str, object]) -> Self:
        """A copy with some settings changed: ``{"drive.budget": 5}``. A value's text will do."""
        settings = self
        for key, value in changes.items():
            settings = settings._with(_known(key), value)
        return settings

    def with_preset(self, name: str) -> Self:
        """A copy with the changes of one of ``PRESETS``."""
        return self.override(PRESETS[Word("preset", PRESETS)(name)])

    def with_config(self, path: str | os.PathLike[str], encoding: str | None = None) -> Self:
        """A copy with the changes in a TOML file. ``encoding`` is for one that is not Unicode."""
        return self.override(read_config(path, encoding))

    def changes(self) -> dict[str, object]:
        """The fewest changes that make these from the defaults. Given figures are all kept."""
        usual = Settings().flat()
        given = {f"body.{name}": value for name, value in self.body.given.items()}
        figures = {f"body.{name}" for name in FIGURES}
        rest = {key: value for key, value in self.flat().items() if key not in figures}
        return {key: value for key, value in rest.items() if value != usual[key]} | given


KEYS = tuple(Settings().flat())


def read_config(path: str | os.PathLike[str], encoding: str | None = None) -> dict[str, object]:
    """The changes in a TOML file."""
    top = read_toml(path, "settings file", MAX_BYTES, encoding)
    top.get("format", version(FORMAT), FORMAT)
    return changes_in(top, Path(path).parent, encoding)


def changes_in(
    table: Table, folder: Path | None = None, encoding: str | None = None, prefix: str = ""
) -> dict[str, object]:
    """The checked changes in a table whose keys are dotted, nested or both.

    A URDF's relative path starts from ``folder``, which is that of the table's file.
    """
    changes: dict[str, object] = {}
    for key in table:
        if table.holds_table(key):
            changes |= changes_in(table.table(key), folder, encoding, f"{prefix}{key}.")
        elif prefix + key != "format":
            with located(table.place(key)):
                value = table.need(key, lambda value: value)
                changes |= checked_changes({prefix + key: value}, folder, encoding)
    return changes


def checked_changes(
    changes: Mapping[str, object], folder: Path | None = None, encoding: str | None = None
) -> dict[str, object]:
    """The same changes, with the keys and values that ``flat`` would give.

    A URDF's relative path starts from ``folder``. ``encoding`` is for one that is not Unicode.
    """
    known = {_known(key): value for key, value in changes.items()}
    if "body.model" in known:
        with located("body.model"):
            known["body.model"] = check_model(known["body.model"], folder, encoding)
    flat = Settings().override(known).flat()
    # None stays None: it leaves a figure to whichever profile is chosen in the end.
    return {key: None if value is None else flat[key] for key, value in known.items()}


def _known(spelling: str) -> str:
    if spelling in KEYS:
        return spelling
    key = ".".join(fold_word(part) for part in spelling.split("."))
    if key in KEYS:
        return key
    # "mass" is nearer to "body.mass" in meaning than in spelling.
    if meant := [each for each in KEYS if each.endswith(f".{key}")]:
        raise InputError(f"unknown setting {key!r}; did you mean {meant[0]!r}?")
    raise InputError(unknown("setting", key[:80], KEYS))


def without_profile_figures(
    stored: Mapping[str, object],
    given: Collection[object] = (),
    profiles: Mapping[str, Mapping[str, object]] = PROFILES,
) -> dict[str, object]:
    """Settings that this program stored in full, less the figures that a profile had filled in.

    Those are the figures that equal the profile's and that ``given`` does not name. Where no
    profile is named, as in a sweep that varies it, it is the one that agrees with most of them.
    """

    def shared(profile: str) -> set[str]:
        figures = {f"body.{name}": value for name, value in profiles[profile].items()}
        return {key for key, value in figures.items() if stored.get(key) == value}

    named = [profile for profile in profiles if profile == stored.get("body.profile")]
    filled = max(map(shared, named or profiles), key=len)
    filled -= {f"body.{name}" for name in FIGURES if name in given}
    return {key: value for key, value in stored.items() if key not in filled}
