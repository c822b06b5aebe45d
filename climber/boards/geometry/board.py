"""A board's geometry, and the wall that a problem makes on it."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple, Self

from climber.base.errors import InputError
from climber.boards.geometry.grips import GripTable, HoldGrip
from climber.boards.geometry.start_stance import choose_start
from climber.boards.problem import Problem
from climber.wall.format.writer import wall_text
from climber.wall.model import STAND_INS, Wall
from climber.wall.parts.holds import GRIP_STANDOFF, Hold
from climber.wall.parts.panels import Panel
from climber.wall.parts.routes import Route

FINISH_SECONDS = 2.0
DEFAULT_ANGLE = 40.0  # degrees past vertical
# The grips of holds that no grip table describes.
DEFAULT_HANDHOLD = HoldGrip("edge", size=0.025, incut=25.0)
DEFAULT_FOOTHOLD = HoldGrip("foot", size=0.015)


class HoldPosition(NamedTuple):
    """Where a hold is bolted on a board."""

    right: float  # m from the board's middle
    up: float  # m along the face of its panel
    on_kickboard: bool = False


@dataclass(frozen=True)
class Board:
    """A leaning panel that stands on an upright kickboard, and the holds on both."""

    name: str
    size: tuple[float, float]  # m: the panel's width, and its length up the face
    kickboard: float  # m high; 0 if it has none
    places: Mapping[str, HoldPosition]
    grips: GripTable = field(default_factory=dict)  # only of the holds that are known
    footholds: tuple[str, ...] = ()  # that every problem's feet may use
    # The hold opposite each hold, where the board lists one.
    mirror_holds: Mapping[str, str] = field(default_factory=dict)

    def has_grips_for(self, problem: Problem) -> bool:
        """Whether the grip table describes every handhold of a problem."""
        problem = self._with_mirroring_applied(problem)
        return all(name in self.grips for name in problem.hand_holds)

    def with_grips(self, grips: GripTable) -> Self:
        return replace(self, grips=grips)

    def reflected(self) -> Self:
        """The board's mirror image, with each hold's rotation negated.

        Every hold must be in ``mirror_holds``.
        """
        places = {
            self.mirror_holds[h]: at._replace(right=0 - at.right) for h, at in self.places.items()
        }
        grips = {
            self.mirror_holds[name]: grip._replace(rotation=0 - grip.rotation)
            for name, grip in self.grips.items()
            if name in self.mirror_holds
        }
        return replace(self, name=f"Mirror image of {self.name}", places=places, grips=grips)

    def wall(self, problem: Problem, angle: float | None = None, with_text: bool = True) -> Wall:
        """A wall with only this problem's holds. ``angle`` overrides the problem's own."""
        listed = DEFAULT_ANGLE if problem.angle is None else problem.angle
        angle = float(listed if angle is None else angle)
        description = self._description(problem, angle, listed)
        holds_known = self.has_grips_for(problem)

        problem = self._with_mirroring_applied(problem)
        main = Panel("board", (0.0, 0.0, self.kickboard), self.size, angle)
        kickboard = Panel("kickboard", (0.0, 0.0, 0.0), (self.size[0], self.kickboard))
        panels = (main, kickboard) if self.kickboard else (main,)
        holds = self._holds(problem, main, kickboard)
        rules = problem.rules
        barred = [main] * rules.footless + [kickboard] * rules.no_kickboard
        for_feet = [panel for panel in panels if panel not in barred]
        route = Route(
            choose_start(for_feet, holds, problem.start),
            problem.finish,
            FINISH_SECONDS,
            footless=rules.footless,
            feet_on=tuple(panel.id for panel in for_feet) if len(for_feet) < len(panels) else (),
            no_matching=rules.no_matching,
        )
        wall = Wall(
            name=problem.name,
            panels=panels,
            holds=holds,
            route=route,
            description=description,
            grade=problem.grade,
            holds_known=holds_known,
        )
        return replace(wall, text=wall_text(wall)) if with_text else wall

    def _description(self, problem: Problem, angle: float, graded_angle: float) -> str:
        parts = [f"{self.name} at {angle:g}°"]
        if problem.mirrored:
            parts.append("mirrored")
        if problem.grade and angle != graded_angle:
            parts.append(f"graded at {graded_angle:g}°")
        if problem.benchmark:
            parts.append("a benchmark")
        if not self.has_grips_for(problem):
            parts.append(STAND_INS)
        return "; ".join((*parts, *problem.remarks))

    def _holds(self, problem: Problem, main: Panel, kickboard: Panel) -> dict[str, Hold]:
        if strays := [name for name in problem.holds if name not in self.places]:
            raise InputError(f"{self.name} has no hold at {', '.join(strays[:5])}")
        for_hands = problem.hand_holds
        holds = {}
        for name in (*problem.holds, *(() if problem.rules.no_kickboard else self.footholds)):
            right, up, on_kickboard = self.places[name]
            grip = self.grips.get(name, DEFAULT_HANDHOLD if name in for_hands else DEFAULT_FOOTHOLD)
            if grip.feet_only and name in (*problem.start, *problem.finish):
                raise InputError(f"the grip table keeps hands off {name}, where it starts or ends")
            holds[name] = Hold(
                name,
                kickboard if on_kickboard else main,
                (right, up),
                grip.kind,
                grip.rotation,
                grip.size,
                grip.friction,
                grip.incut,
                feet_only=grip.feet_only or name not in for_hands,
            )
            if self.kickboard < GRIP_STANDOFF and holds[name].grip_point[2] < 0:
                raise InputError(f"at {main.overhang:g}° its hold {name} is below the ground")
        return holds

    def _with_mirroring_applied(self, problem: Problem) -> Problem:
        """The problem, with each hold replaced by the opposite one if it is marked mirrored."""
        if not problem.mirrored:
            return problem
        roles = problem.start, problem.middle, problem.finish, problem.feet
        start, middle, finish, feet = (tuple(map(self._mirror_hold, role)) for role in roles)
        return replace(
            problem, start=start, middle=middle, finish=finish, feet=feet, mirrored=False
        )

    def _mirror_hold(self, name: str) -> str:
        """The hold opposite another: the listed one, or else the one at the mirrored position."""
        if name in self.mirror_holds:
            return self.mirror_holds[name]
        if place := self.places.get(name):
            opposite = place._replace(right=-place.right)
            if mirror_hold := self._by_place.get(opposite):
                return mirror_hold
        raise InputError(f"it is mirrored, but {self.name} has no hold opposite {name}")

    @cached_property
    def _by_place(self) -> dict[HoldPosition, str]:
        return {place: name for name, place in self.places.items()}
