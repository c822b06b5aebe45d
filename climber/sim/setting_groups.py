"""The groups of numbers that a user may change, as frozen objects that check themselves.

A new setting is one field with its check. ``--set``, ``--config`` and ``override`` find it there.
"""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import InitVar, dataclass, field, fields, replace
from functools import cache, partial
from typing import TYPE_CHECKING, Annotated, Any, Self, get_type_hints

from climber.base.declarations import declared
from climber.base.errors import InputError
from climber.base.terms import LIMBS
from climber.base.values import Check, Number, Word, fold_word, show
from climber.body.ape_index import span_for
from climber.body.model_file import check_model
from climber.body.profiles import BUILDS, FIGURES, PROFILES
from climber.movement.motor_parameters import AT_ONCE, MotorParameters
from climber.movement.motor_parameters import PRESETS as MOTOR_PRESETS
from climber.wall.parts.variations import Variation

if TYPE_CHECKING:
    from climber.body.model import BodyModel
    from climber.wall.model import Wall

BUDGET = Number(0, 1e6, "J")
SHARE = Number(0, 1)
HEIGHT = Number(1.0, 2.2, "m")
MASS = Number(15, 150, "kg")
APE_INDEX = Number(-0.2, 0.25, "m")
SPEED = Number(0.1, 30, "m/s")
SECONDS = Number(0, 60, "s")
PROFILE = Word("profile", PROFILES)

_FROM_PROFILE: Any = None  # the default of a body's figure, which is then filled in


def _law(value: object) -> str:
    if value == DriveSettings.law:  # the laws bring in the compiler, which is slow to load
        return DriveSettings.law
    from climber.energy.laws import known_laws

    return _known(Word("law", known_laws()), value, "a law")


def _model(kind: str, built_in: str) -> Check[str]:
    return lambda value: _known(Word(f"{kind} model", (built_in, *declared(kind))), value, "one")


def _known(names: Check[str], value: object, noun: str) -> str:
    """The name, or a refusal that says how a user's own is loaded."""
    try:
        return names(value)
    except InputError as cause:
        raise InputError(f"{cause}; {noun} of your own is loaded with --laws FILE.py") from None


def _limbs(value: object) -> tuple[str, ...]:
    """From a list, or from text such as ``left_hand+right_foot`` or ``none``."""
    if isinstance(value, str):
        value = [word.strip("\"' ") for word in re.split(r"[,+]", value.strip("[]() "))]
        value = [word for word in value if fold_word(word) not in ("", "none")]
    if not isinstance(value, list | tuple | set | frozenset):
        raise InputError(f"must be a list of limbs, not {show(value)}")
    named = set(map(Word("limb", LIMBS), value))
    if named >= set(LIMBS[:2]):
        raise InputError("a climber needs at least one hand")
    return tuple(limb for limb in LIMBS if limb in named)


def _flag(value: object) -> bool:
    return value if isinstance(value, bool) else Word("value", ("true", "false"))(value) == "true"


def _or_none(check: Check[float]) -> Check[float | None]:
    return lambda value: None if value is None else check(value)


@cache
def _kinds(group: Any) -> dict[str, Any]:
    """The type of each field of a group, with its check."""
    hints = get_type_hints(group, include_extras=True)
    return {each.name: hints[each.name] for each in fields(group)}


@dataclass(frozen=True, kw_only=True)
class SettingsGroup:
    """Settings whose fields are each a further group, or annotated with their check."""

    def __post_init__(self) -> None:
        group: type = type(self)
        for name, kind in _kinds(group).items():
            value = getattr(self, name)
            if hasattr(kind, "__metadata__"):
                try:
                    object.__setattr__(self, name, kind.__metadata__[0](value))
                except InputError as cause:
                    raise InputError(f"{name}: {cause}") from None
            elif not isinstance(value, kind):
                raise InputError(f"{name}: must be a {kind.__name__}, not {show(value)}")

    def _leaves(self, prefix: str = "") -> Iterator[tuple[str, object]]:
        for each in fields(self):
            value = getattr(self, each.name)
            if isinstance(value, SettingsGroup):
                yield from value._leaves(f"{prefix}{each.name}.")
            else:
                yield prefix + each.name, value

    def _with(self, key: str, value: Any) -> Self:
        name, _, rest = key.partition(".")
        if rest:
            try:
                value = getattr(self, name)._with(rest, value)
            except InputError as cause:
                raise InputError(f"{name}.{cause}") from None
        return replace(self, **{name: value})


@dataclass(frozen=True, kw_only=True)
class KeyjointSettings(SettingsGroup):
    """One keyjoint's own figures. None follows the drive's."""

    budget: Annotated[float | None, _or_none(BUDGET)] = None
    """Joules for each tick."""

    cancel_share: Annotated[float | None, _or_none(SHARE)] = None
    """The most that cancelling may take of the budget."""


@dataclass(frozen=True, kw_only=True)
class DriveSettings(SettingsGroup):
    """How the keyjoints are driven."""

    law: Annotated[str, _law] = "joule"
    """The rule that turns a keyjoint's target into its push."""

    budget: Annotated[float, BUDGET] = 24.0
    """Joules for each keyjoint and tick, before grip and fatigue scale it."""

    cancel_share: Annotated[float, SHARE] = 0.2
    """The most that cancelling may take of the budget."""

    coupling: Annotated[float, SHARE] = 0.5
    """How much of a supported keyjoint's budget the abs and back can lend."""

    left_shoulder: KeyjointSettings = field(default_factory=KeyjointSettings)
    right_shoulder: KeyjointSettings = field(default_factory=KeyjointSettings)
    left_hip: KeyjointSettings = field(default_factory=KeyjointSettings)
    right_hip: KeyjointSettings = field(default_factory=KeyjointSettings)


@dataclass(frozen=True, kw_only=True)
class BodySettings(SettingsGroup):
    """The climber. The profile fills in each figure that was not given, or was given as None."""

    profile: Annotated[str, PROFILE] = "intermediate_male"
    """The shipped climber whose figures stand in for those not given."""

    model: Annotated[str, check_model] = "human"
    """``human``, ``rigid`` or the path of a URDF, which is read when this is set."""

    build: Annotated[str, Word("build", BUILDS)] = _FROM_PROFILE
    """Whose proportions the segments have."""

    height: Annotated[float, HEIGHT] = _FROM_PROFILE
    """Metres."""

    mass: Annotated[float, MASS] = _FROM_PROFILE
    """Kilograms."""

    span: Annotated[float, Number(0.85, 1.15)] = _FROM_PROFILE
    """The arms' length, over what is usual for the height."""

    fingers: Annotated[float, Number(0.1, 3, "body weights")] = _FROM_PROFILE
    """What one fresh hand holds on a 20 mm edge."""

    muscle: Annotated[float, Number(0.3, 3)] = _FROM_PROFILE
    """The joints' peak torques, over those of a gymnast of this size."""

    endurance: Annotated[float, Number(1, 1000, "s")] = _FROM_PROFILE
    """A forearm's reserve, as seconds at full strength."""

    recovery: Annotated[float, Number(1, 1000, "s")] = _FROM_PROFILE
    """Seconds in which a shaken-out forearm gets back half of what it lacks."""

    ape_index: Annotated[float | None, _or_none(APE_INDEX)] = None
    """Fingertip span less height, in metres. If given, it takes the place of ``span``."""

    load: Annotated[float, Number(0, 100, "kg")] = 0.0
    """Carried at the hips. It makes nothing stronger."""

    missing: Annotated[tuple[str, ...], _limbs] = ()
    """The hands and feet that the climber does not have."""

    # The figures that a profile filled in. ``replace`` hands every field to the new object, and
    # this with them, so a figure that is still the very same object was not given in that call.
    _filled: InitVar[Mapping[str, object] | None] = None

    def __post_init__(self, _filled: Mapping[str, object] | None) -> None:
        try:
            profile = PROFILES[PROFILE(self.profile)]
        except InputError as cause:
            raise InputError(f"profile: {cause}") from None
        earlier = _filled or {}
        own = {name: getattr(self, name) for name in FIGURES}
        missing = [name for name in FIGURES if own[name] is None or own[name] is earlier.get(name)]
        for name in missing:
            object.__setattr__(self, name, profile[name])
        super().__post_init__()
        object.__setattr__(self, "_filled", {name: getattr(self, name) for name in missing})

    @property
    def given(self) -> dict[str, Any]:
        """The figures that are the user's own, and that no profile changes."""
        return {name: getattr(self, name) for name in FIGURES if name not in vars(self)["_filled"]}

    @property
    def arm_length(self) -> float:
        """Over what is usual for the height: by the ape index, or else by ``span``."""
        if self.ape_index is None:
            return self.span
        return span_for(self.ape_index, self.height, self.build, self.model)

    @property
    def loaded_mass(self) -> float:
        return self.mass + self.load

    def make_model(self) -> "BodyModel":
        """The body at this size and strength. Equal settings share one."""
        from climber.body.model import build_model

        figures = self.height, self.mass, self.build, self.arm_length, self.muscle
        return build_model(*figures, self.model, self.load, self.missing)

    def __reduce__(self) -> tuple[Callable[[], Self], tuple[()]]:
        return partial(type(self), **self._arguments()), ()

    def _with(self, key: str, value: Any) -> Self:
        return type(self)(**self._arguments() | {key: value})

    def _arguments(self) -> dict[str, Any]:
        """Those that make this body again."""
        others = (each.name for each in fields(self) if each.name not in FIGURES)
        return {name: getattr(self, name) for name in others} | self.given


@dataclass(frozen=True, kw_only=True)
class FatigueSettings(SettingsGroup):
    """Whether the climber tires."""

    enabled: Annotated[bool, _flag] = True
    """False keeps the forearms and the chalk as they are."""

    model: Annotated[str, _model("fatigue", "critical_force")] = "critical_force"
    """The rule by which the muscles tire and recover."""


@dataclass(frozen=True, kw_only=True)
class GripSettings(SettingsGroup):
    """What a hand or a foot holds."""

    model: Annotated[str, _model("grip", "friction_cones")] = "friction_cones"
    """The rule that gives the forces that a hold takes."""


@dataclass(frozen=True, kw_only=True)
class PhysicsSettings(SettingsGroup):
    """How finely the engine integrates."""

    steps: Annotated[int, Number(2, 64).whole] = 4
    """In a calm tick. One with fast movement takes more, in proportion."""


@dataclass(frozen=True, kw_only=True)
class WallSettings(SettingsGroup):
    """Changes to the wall of a file."""

    overhang: Annotated[float, Number(-90, 90, "degrees")] = 0.0
    """By which the whole wall is tipped further over."""

    hold_size: Annotated[float, Number(0.05, 10)] = 1.0
    """Times the depth of each hold."""

    friction: Annotated[float, Number(0.05, 3)] = 1.0
    """Times the friction of each hold and surface."""

    @classmethod
    def of(cls, wall: "Wall") -> Self:
        """Those that a wall was made with."""
        return cls(**wall.variation._asdict())

    @property
    def variation(self) -> Variation:
        return Variation(self.overhang, self.hold_size, self.friction)


@dataclass(frozen=True, kw_only=True)
class MotorSettings(SettingsGroup):
    """How the body moves on foot. None follows the preset."""

    preset: Annotated[str, Word("preset", MOTOR_PRESETS)] = "human"
    """The numbers that the rest start from."""

    gravity: Annotated[float | None, _or_none(Number(1, 100, "m/s²"))] = None
    """On foot only: a climbing body and a ragdoll always have 9.81."""

    acceleration: Annotated[float | None, _or_none(Number(0.1, AT_ONCE, "m/s²"))] = None
    """On the ground. The most is at once."""

    speed: Annotated[float | None, _or_none(SPEED)] = None
    """With the stick pushed all the way."""

    sprint: Annotated[float | None, _or_none(SPEED)] = None
    """What that ramps up to while the stick is forward."""

    sprint_seconds: Annotated[float | None, _or_none(SECONDS)] = None
    """How long the ramp takes."""

    braking_factor: Annotated[float | None, _or_none(SHARE)] = None
    """What is left of an unwanted speed after a tick on the ground."""

    braking: Annotated[float | None, _or_none(Number(0, AT_ONCE, "m/s²"))] = None
    """What is taken off it besides."""

    jump: Annotated[float | None, _or_none(SPEED)] = None
    """Upward, at take-off."""

    steering: Annotated[float | None, _or_none(Number(0, AT_ONCE, "m/s²"))] = None
    """In the air."""

    coyote_seconds: Annotated[float | None, _or_none(SECONDS)] = None
    """After leaving an edge, in which a jump still fires."""

    buffer_seconds: Annotated[float | None, _or_none(SECONDS)] = None
    """Before a landing, in which a press of jump is kept."""

    hard_landing: Annotated[float | None, _or_none(Number(0.1, 1000, "m/s"))] = None
    """Into the floor, past which the climber goes limp."""

    wall_run_lift: Annotated[float | None, _or_none(Number(0, 30, "m/s"))] = None
    """Upward, at the start of a wall run."""

    wall_run_reach: Annotated[float | None, _or_none(Number(0, 3, "m"))] = None
    """From the centre of mass to a wall that can be run on."""

    wall_run_easing: Annotated[float | None, _or_none(Number(0, 100, "1/s"))] = None
    """The rate at which the body turns along that wall."""

    wall_run_gravity: Annotated[float | None, _or_none(SHARE)] = None
    """The share of gravity that is left in a wall run."""

    wall_run_seconds: Annotated[float | None, _or_none(SECONDS)] = None
    """The longest that one lasts."""

    wall_climb_height: Annotated[float | None, _or_none(Number(1, 5))] = None
    """How high a run up a wall goes, over a plain jump."""

    wall_jump: Annotated[float | None, _or_none(SPEED)] = None
    """Off a cling wall."""

    wall_jump_turn: Annotated[float | None, _or_none(Number(95, 180, "degrees"))] = None
    """From facing that wall to the way that the body leaves."""

    wall_jump_view: Annotated[float | None, _or_none(Number(0, 90, "degrees"))] = None
    """From the wall's normal to where the view eases."""

    cover_speed: Annotated[float | None, _or_none(Number(0.1, 3, "m/s"))] = None
    """Of a shuffle in cover."""

    @property
    def parameters(self) -> MotorParameters:
        """Every number, with the preset's where none is set."""
        own = {each.name: getattr(self, each.name) for each in fields(MotorParameters)}
        return replace(
            MOTOR_PRESETS[self.preset], **{k: v for k, v in own.items() if v is not None}
        )
