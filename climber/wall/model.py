"""A wall: panels, the volumes and holds on them, and a route or named problems."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from climber.base.errors import InputError
from climber.base.terms import Array, Indices
from climber.base.values import MAX_ID_LENGTH, fold_id
from climber.wall.hold_index import HoldIndex
from climber.wall.mountain.plan import Mountain
from climber.wall.parts.bolts import Bolt, Rope
from climber.wall.parts.holds import Hold
from climber.wall.parts.panels import Panel, Photo, Volume
from climber.wall.parts.routes import Goal, Problem, Route, Spawn
from climber.wall.parts.variations import Tilt, Variation
from climber.wall.sentry import Sentry
from climber.wall.shapes.convex import Shape
from climber.wall.wind import Wind

if TYPE_CHECKING:  # importing it loads Numba
    from climber.wall.rock.solid import Rock


BELAYER = (-1.5, 1.0, 1.1)  # m right of the first bolt, back from it, and above the ground
MOST_NAMED = 40  # problems that a message lists
# The first format had no ``holds_known``. Its importer put these words in the description.
STAND_INS = "its holds are not known, so plain ones stand in"


@dataclass(frozen=True)
class Wall:
    """Everything that can be climbed in one scene."""

    name: str
    panels: tuple[Panel, ...]  # and blocks
    holds: Mapping[str, Hold]  # by id, in the file's order
    route: Route = field(default_factory=Route)
    description: str = ""
    source: str = field(default="", compare=False)  # the file it came from, for messages
    wind: Wind | None = None
    rocks: tuple["Rock", ...] = ()
    spawn: Spawn | None = None
    goal: Goal | None = None
    sentries: tuple[Sentry, ...] = ()
    text: str = field(default="", compare=False, repr=False)  # its file's, which a replay stores
    grade: str = ""  # as its setter listed it, for display only
    bolts: tuple[Bolt, ...] = ()  # in the order of the route. With any, the climber is roped.
    rope: Rope = field(default_factory=Rope)
    # False if plain holds stand in for ones that nobody has described. It counts in a digest only
    # where the description does not say the same, so that those of older imports stay as they were.
    holds_known: bool = field(
        default=True,
        metadata={"optional": True, "usual": lambda wall: STAND_INS not in wall.description},
    )
    volumes: tuple[Volume, ...] = field(default=(), metadata={"optional": True})
    # If it is one, its rock, its bolts and its route all come from this.
    mountain: Mountain | None = field(default=None, metadata={"optional": True})
    photos: tuple[Photo, ...] = field(default=(), metadata={"digested": False})
    # A problem acts on a climb only through ``holds`` and ``route``, once it has been chosen.
    problems: tuple[Problem, ...] = field(default=(), metadata={"digested": False})
    problem: str = field(default="", compare=False)  # the name of the one that this wall is
    problem_of: "Wall | None" = field(default=None, compare=False, repr=False)
    # What the wall settings have made of the wall of its file. A script's points follow the tilt.
    variation: Variation = field(default=Variation(), compare=False, repr=False)
    tilt: Tilt | None = field(default=None, compare=False, repr=False)
    varied_from: "Wall | None" = field(default=None, compare=False, repr=False)

    @property
    def as_filed(self) -> "Wall":
        """The wall before any variation."""
        return self.varied_from or self

    @property
    def whole(self) -> "Wall":
        """The wall with all its holds and its own route, of which this may be one problem."""
        return self.problem_of or self

    @property
    def reference(self) -> str:
        """What ``load_wall`` takes to read it again, or "" if it came from no file."""
        return f"{self.source}#{self.problem}" if self.source and self.problem else self.source

    @property
    def is_course(self) -> bool:
        """Whether it is run on foot. A mountain starts on foot too, but is a climb."""
        return self.spawn is not None and self.mountain is None

    @property
    def has_start(self) -> bool:
        return bool(self.spawn or self.route.start)

    @property
    def has_finish(self) -> bool:
        route = self.route
        return bool(route.finish or route.finish_height is not None or route.top_out or self.goal)

    def problem_named(self, name: str) -> Problem:
        """A problem by its name, in any letter case."""
        folded = fold_id(name)
        for problem in self.problems:
            if fold_id(problem.name) == folded:
                return problem
        known = ", ".join(repr(problem.name) for problem in self.problems[:MOST_NAMED])
        if (more := len(self.problems) - MOST_NAMED) > 0:
            known += f" and {more:,} more"
        choice = f"choose from {known}" if known else "this wall has no [[problems]]"
        raise InputError(f"unknown problem {name[:MAX_ID_LENGTH]!r}; {choice}")

    def with_problem(self, name: str) -> "Wall":
        """The wall as one problem: only its holds, and its route, name and grade."""
        problem = self.problem_named(name)
        whole = replace(self.whole, problems=self.problems) if self.problem else self
        holds = {}
        for id, hold in whole.holds.items():
            if problem.uses(hold):
                feet_only = id not in problem.hand_holds
                is_same = feet_only == hold.feet_only
                holds[id] = hold if is_same else replace(hold, feet_only=feet_only)
        return replace(
            whole,
            name=problem.name,
            holds=holds,
            route=problem.route,
            grade=problem.grade,
            description=problem.description or whole.description,
            problem=problem.name,
            problem_of=whole,
        )

    @cached_property
    def unused_holds(self) -> tuple[Hold, ...]:
        """The holds that are off this problem. They are drawn, and cannot be taken."""
        others = self.problem_of.holds.values() if self.problem_of else ()
        return tuple(hold for hold in others if hold.id not in self.holds)

    @cached_property
    def belay(self) -> Array:
        """The position of the belayer's hands, where the rope starts."""
        if self.rope.belay is not None or not self.bolts:
            return np.array(self.rope.belay or (0, 0, 0), dtype=float)
        first = self.bolts[0]
        aside, back, height = BELAYER
        x, y, _ = first.panel.axes[0] if first.panel else (1.0, 0.0, 0.0)
        step = np.array([aside * x + back * y, aside * y - back * x])
        return np.append(first.point[:2] + step, height)

    @cached_property
    def grip_points(self) -> Array:
        """Every hold's grip point, in the order of ``holds``."""
        return np.array([hold.grip_point for hold in self.holds.values()]).reshape(-1, 3)

    @cached_property
    def holds_in_order(self) -> tuple[Hold, ...]:
        return tuple(self.holds.values())

    @cached_property
    def panel_indices(self) -> Mapping[str, int]:
        """The index of each panel by its id. A volume's id gives that of the panel it is on."""
        indices = {panel.id: index for index, panel in enumerate(self.panels)}
        return indices | {volume.id: indices[volume.panel.id] for volume in self.volumes}

    @cached_property
    def faces(self) -> tuple[Panel, ...]:
        """The panels, and then every face of each volume."""
        return (*self.panels, *(face for each in self.volumes for face in each.faces.values()))

    @cached_property
    def solids(self) -> tuple[Panel | Volume, ...]:
        """The panels and then the volumes. Geometric queries number them in this order."""
        return (*self.panels, *self.volumes)

    @cached_property
    def solid_panels(self) -> Indices:
        """The index of the panel that each solid is, or is on."""
        hosts = (self.panel_indices[volume.id] for volume in self.volumes)
        return np.array([*range(len(self.panels)), *hosts], np.int64)

    @cached_property
    def cut_shapes(self) -> Mapping[int, Shape]:
        """The shape of each solid that does not fill its bounding box, by the solid's number."""
        return {index: each.cut_shape for index, each in enumerate(self.solids) if each.cut_shape}

    @cached_property
    def hold_panels(self) -> Indices:
        """The index of every hold's panel."""
        return np.array([self.panel_indices[h.panel.id] for h in self.holds_in_order], np.int64)

    @cached_property
    def hold_groups(self) -> Mapping[int | None, HoldIndex]:
        """A spatial index of the holds on each moving panel. None is the key for all the rest."""
        groups: dict[int | None, list[int]] = {}
        for number, panel in enumerate(self.hold_panels.tolist()):
            groups.setdefault(panel if self.panels[panel].motion else None, []).append(number)
        return {key: HoldIndex(self.grip_points, np.array(own)) for key, own in groups.items()}

    @cached_property
    def solid_boxes(self) -> Array:
        """A row for each solid's bounding box at rest: its centre, its axes and half its extent."""
        rows = [[*each.centre, *each.axes.flat, *each.extent / 2] for each in self.solids]
        return np.array(rows).reshape(-1, 15)

    @cached_property
    def moves(self) -> bool:
        """Whether any panel moves."""
        return any(panel.motion for panel in self.panels)
