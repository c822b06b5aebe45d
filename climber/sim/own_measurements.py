"""What a person can say of their size and strength, with a check for each figure."""

from dataclasses import dataclass
from typing import Any

from climber.base.errors import InputError
from climber.base.measurements import length, mass
from climber.base.values import Check, Number, Word
from climber.body.ape_index import ape_index_of
from climber.body.profiles import BUILDS
from climber.sim.setting_groups.body import APE_INDEX, HEIGHT, MASS, BodySettings
from climber.wall.grades import font_grades

ADDED = Number(-100, 150, "kg")
EDGE = Number(6, 40, "mm")
HANG_TIME = Number(3, 20, "s")
LONGEST_HANG = Number(1, 300, "s")
LIGHTEST = 0.2  # body weights in all, in a test


def _grade(text: object) -> str:
    """The grade as it was given, as a V grade may cover two Font grades."""
    font_grades(text)
    return str(text)


# For each field of ``Measurements``. Lengths and masses may have a unit after them.
CHECKS: dict[str, Check[Any]] = {
    "height": length(HEIGHT),
    "mass": mass(MASS),
    "ape_index": length(APE_INDEX),
    "build": Word("build", BUILDS),
    "grade": _grade,
    "hang_load": mass(ADDED),
    "hang_time": HANG_TIME,
    "longest_hang": LONGEST_HANG,
    "edge": length(EDGE),
    "pull_up_load": mass(ADDED),
}


@dataclass(frozen=True, kw_only=True)
class Measurements:
    """The answers that `climber me` and the game ask for. None is not known."""

    height: float  # m
    mass: float  # kg
    ape_index: float | None = None  # m
    build: str = BUILDS[0]
    grade: str | None = None
    hang_load: float | None = None  # kg added in the heaviest hang
    hang_time: float = 10.0  # s, of that hang
    longest_hang: float | None = None  # s
    edge: float = 20.0  # mm, in both hangs
    pull_up_load: float | None = None  # kg added

    @property
    def has_strength(self) -> bool:
        """Whether there is a grade or a hang, one of which a body needs."""
        return (self.grade, self.hang_load, self.longest_hang) != (None, None, None)

    def body(self, hang_name: str = "hang_load", pull_name: str = "pull_up_load") -> BodySettings:
        """The climber with these figures. The names are what a message calls the two loads."""
        from climber.body.strength_tests import Hang  # these bring in the compiler
        from climber.sim.own_climber import Person, body_of

        depth = self.edge / 1000
        heaviest = longest = pull_up = None
        if self.hang_load is not None:
            heaviest = Hang(self._weights(hang_name, self.hang_load), self.hang_time, depth)
        if self.longest_hang is not None:
            longest = Hang(1.0, self.longest_hang, depth)
        if self.pull_up_load is not None:
            pull_up = self._weights(pull_name, self.pull_up_load)
        person = Person(
            height=self.height,
            mass=self.mass,
            build=self.build,
            ape_index=self.ape_index,
            grade=self.grade,
            heaviest_hang=heaviest,
            longest_hang=longest,
            pull_up=pull_up,
        )
        return body_of(person)

    def _weights(self, name: str, added: float) -> float:
        if (total := 1 + added / self.mass) < LIGHTEST:
            raise InputError(f"{name}: {added:g} kg leaves next to nothing of {self.mass:g} kg")
        return total


def describe_body(body: BodySettings) -> str:
    """Two lines on a body's size and its fingers."""
    ape_index = round(ape_index_of(body.height, body.build, body.span), 3)
    return (
        f"A climber of {body.height:.2f} m and {body.mass:.0f} kg with a {body.build} build "
        f"and an ape index of {100 * ape_index:+z.0f} cm.\n"
        f"One fresh hand holds {body.fingers * body.mass:.0f} kg on a 20 mm edge."
    )
