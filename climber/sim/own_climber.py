"""Makes the settings of a real person, from their size and their grade or their test results."""

from dataclasses import dataclass

from climber.base.errors import InputError, located
from climber.body.abilities import Ability, ability_at, level_of, level_with, nearest_profile
from climber.body.ape_index import span_for
from climber.body.strength_tests import PULL_UP, Hang, endurance_for, fingers_for
from climber.sim.setting_groups.body import BodySettings

USUAL_APE_INDEX = {"male": 0.033, "female": 0.019}  # of the height, in ANSUR II
USUAL_ENDURANCE = 46.0  # s, the mean of the profiles


@dataclass(frozen=True, kw_only=True)
class Person:
    """What a climber knows of themself. It needs a grade or a hang."""

    height: float  # m
    mass: float  # kg
    build: str = "male"
    ape_index: float | None = None  # m of fingertip span less height. None is the usual.
    grade: str | None = None  # of the hardest boulders that they climb
    heaviest_hang: Hang | None = None
    longest_hang: Hang | None = None
    pull_up: float | None = None  # body weights in all, of the heaviest


def body_of(person: Person) -> BodySettings:
    """Each test sets what it measures. The rest is that of the grade, or else of the fingers'."""
    level, ability = _ability_of(person)
    span = _span_of(person)
    with located("these figures give no body that can be simulated"):
        return BodySettings(
            profile=nearest_profile(level, person.build),
            build=person.build,
            height=round(person.height, 3),
            mass=round(person.mass, 1),
            span=round(span, 3),
            fingers=round(ability.fingers, 3),
            muscle=round(ability.pull * span, 3),
            endurance=round(ability.endurance, 1),
            recovery=round(ability.recovery, 1),
        )


def _ability_of(person: Person) -> tuple[float, Ability]:
    measured = _measured(person)
    if person.grade:
        level = level_of(person.grade)
    elif "fingers" in measured:
        level = level_with(measured["fingers"], person.build)
    else:
        raise InputError("give the grade that you climb, or the result of a hang")
    return level, ability_at(level, person.build)._replace(**measured)


def _measured(person: Person) -> dict[str, float]:
    """The fields of ``Ability`` that the tests fix."""
    found = {}
    if hang := person.heaviest_hang or person.longest_hang:
        found["endurance"] = USUAL_ENDURANCE
        if person.heaviest_hang and person.longest_hang:
            found["endurance"] = endurance_for(person.heaviest_hang, person.longest_hang)
        found["fingers"] = fingers_for(hang, found["endurance"])
    if person.pull_up is not None:
        found["pull"] = person.pull_up / PULL_UP
    return found


def _span_of(person: Person) -> float:
    wanted = person.ape_index
    if wanted is None:
        wanted = USUAL_APE_INDEX[person.build] * person.height
    return span_for(wanted, person.height, person.build)
