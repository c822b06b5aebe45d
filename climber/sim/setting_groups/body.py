"""The settings that describe the climber."""

import re
from collections.abc import Callable, Mapping
from dataclasses import InitVar, dataclass, fields
from functools import partial
from typing import TYPE_CHECKING, Annotated, Any, Self

from climber.base.errors import InputError
from climber.base.terms import LIMBS
from climber.base.values import Number, Word, fold_word, show
from climber.body.ape_index import span_for
from climber.body.model_file import check_model
from climber.body.profiles import BUILDS, FIGURES, PROFILES
from climber.sim.setting_groups.group import SettingsGroup, or_none

if TYPE_CHECKING:
    from climber.body.model import BodyModel

HEIGHT = Number(1.0, 2.2, "m")
MASS = Number(15, 150, "kg")
APE_INDEX = Number(-0.2, 0.25, "m")
PROFILE = Word("profile", PROFILES)

_FROM_PROFILE: Any = None  # the default of a body's figure, which is then filled in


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

    ape_index: Annotated[float | None, or_none(APE_INDEX)] = None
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
