"""A wall: panels, the volumes and holds on them, and a route or named problems."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Self, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from climber.base.errors import InputError
from climber.base.terms import HANDS, LIMBS, Array, Indices, Vector
from climber.base.values import MAX_ID_LENGTH, fold_id
from climber.base.vectors import vector
from climber.wall.hold_index import HoldIndex
from climber.wall.sentry import Sentry
from climber.wall.shapes import polygon
from climber.wall.shapes.convex import Convex, Shape
from climber.wall.shapes.volumes import VOLUME_SHAPES

if TYPE_CHECKING:  # importing it loads Numba
    from climber.wall.rock.solid import Rock

Outline: TypeAlias = tuple[tuple[float, float], ...]

USUAL_SIZES = {
    "jug": 0.06,
    "edge": 0.02,
    "crimp": 0.01,
    "sloper": 0.08,
    "pinch": 0.03,
    "pocket": 0.025,
    "foot": 0.008,
}
HOLD_KINDS = tuple(USUAL_SIZES)
PANEL_DEPTH = 0.2  # m of solid behind a face. A fast hand would pass through less.
TAGS = ("cover", "cling")  # can be hugged; can be wall-jumped from
GRAB_RADIUS = 0.08  # m from an aim to what it will take
GRIP_STANDOFF = 0.045  # m from the face to the point of a hold that a knuckle or a toe sits on
BOLT_STANDOFF = 0.06  # m from the face to where the rope runs
BELAYER = (-1.5, 1.0, 1.1)  # m right of the first bolt, back from it, and above the ground
LEVEL = 1e-6  # the sine of the slope of a face that has no heading of its own
OPEN_FEET = ("footholds", "all")  # the holds that a problem may give the feet without listing them
MOST_NAMED = 40  # problems that a message lists
# The first format had no ``holds_known``. Its importer put these words in the description.
STAND_INS = "its holds are not known, so plain ones stand in"


@dataclass(frozen=True)
class Sway:
    """Slides a panel by ``offset * sin(2 pi t / period)``."""

    offset: Vector
    period: float


@dataclass(frozen=True)
class Swing:
    """Rocks a panel about an axis by ``angle * sin(2 pi t / period)``."""

    pivot: Vector
    axis: Vector  # of any length; a positive angle is anticlockwise seen from its tip
    angle: float  # degrees
    period: float


@dataclass(frozen=True)
class Turn:
    """Turns a panel steadily about an axis, once in each period."""

    pivot: Vector
    axis: Vector
    period: float


@dataclass(frozen=True)
class Hang:
    """Hangs a panel from a hinge. Only gravity and the climber move it."""

    pivot: Vector
    axis: Vector
    mass: float  # kg


@dataclass(frozen=True)
class Wind:
    """The wind at a wall: a steady mean, and random gusts."""

    velocity: Vector  # m/s, the mean
    gusts: float = 0.0  # the standard deviation of the gusts, as a share of the mean speed
    gust_seconds: float = 2.0  # how long one lasts


@dataclass(frozen=True)
class Panel:
    """A flat rectangle or polygon of wall, and the solid behind it. A block is a deep one."""

    id: str
    origin: Vector  # the middle of a rectangle's bottom edge, or (0, 0) of an outline
    size: tuple[float, float]  # width, and length up the face: of the bounds, for an outline
    overhang: float = 0.0  # degrees past vertical
    heading: float = 0.0  # degrees, anticlockwise from above
    friction: float = 1.0  # of its bare face, as a multiple of usual rock's or a textured wall's
    motion: Sway | Swing | Turn | Hang | None = None  # the other fields describe it at rest
    depth: float = PANEL_DEPTH
    tags: tuple[str, ...] = ()  # of TAGS
    is_block: bool = False
    # Its corners, right of the origin and up the face. Empty for a rectangle. See ``with_outline``.
    outline: Outline = field(default=(), metadata={"optional": True})

    @classmethod
    def block(cls, id: str, centre: Vector, size: Vector, heading: float, slope: float) -> Self:
        """A solid box. Its face is the side that a climber who looks along ``heading`` sees."""
        width, depth, height = size
        upright = cls(id, centre, (width, height), slope, heading, depth=depth, is_block=True)
        x, y, z = upright.point(0, -height / 2, depth / 2).tolist()
        return replace(upright, origin=(x, y, z))

    def with_outline(self, outline: Outline) -> Self:
        """This panel cut to a simple polygon, with the ``size`` of that."""
        width, length = np.ptp(outline, axis=0).tolist()
        return replace(self, outline=outline, size=(width, length))

    @property
    def host(self) -> "Panel":
        """The wall's panel that this is, or that carries this face of a volume."""
        return self

    @cached_property
    def corners(self) -> Array:
        """The face's corners as (right, up), anticlockwise."""
        half, length = self.size[0] / 2, self.size[1]
        corners = np.array(self.outline or [(-half, 0), (half, 0), (half, length), (-half, length)])
        return corners if not self.outline or polygon.signed_area(corners) > 0 else corners[::-1]

    @cached_property
    def bounds(self) -> Array:
        """Rows: the least and the greatest (right, up) of the face."""
        return np.array([self.corners.min(0), self.corners.max(0)])

    @cached_property
    def cut_shape(self) -> Shape | None:
        """The solid within its bounding box, or None if it fills that."""
        if not self.outline:
            return None
        return Shape.prism(self.corners - self.bounds.mean(0), self.depth)

    @cached_property
    def extent(self) -> Array:
        """The size of the solid's bounding box along each of its axes."""
        return np.array([*self.size, self.depth])

    @cached_property
    def axes(self) -> Array:
        """Rows: right along the face, up the face, and out of the face toward the climber."""
        lean, turn = math.radians(self.overhang), math.radians(self.heading)
        right = np.array([math.cos(turn), math.sin(turn), 0.0])
        inward = np.array([-math.sin(turn), math.cos(turn), 0.0])
        up = -math.sin(lean) * inward + np.array([0.0, 0.0, math.cos(lean)])
        return np.array([right, up, np.cross(right, up)])

    @cached_property
    def centre(self) -> Array:
        """The centre of the solid's bounding box."""
        return self.point_by_shares(0.5, 0.5, -self.depth / 2)

    def point(self, right: float, up: float, out: float = 0.0) -> Array:
        """The world position of a place given on the face."""
        place: Array = np.array(self.origin) + np.array([right, up, out]) @ self.axes
        return place

    def point_by_shares(self, across: float, up: float, out: float = 0.0) -> Array:
        """The world position of a place given by shares of the bounds, from their bottom left."""
        left, bottom = self.bounds[0].tolist()
        return self.point(left + across * self.size[0], bottom + up * self.size[1], out)

    def local(self, point: ArrayLike) -> Array:
        """The right, up and out of a point of the world. It undoes ``point``."""
        return np.asarray(np.subtract(point, self.origin) @ self.axes.T)

    def distance_off(self, at: ArrayLike) -> float:
        """How far a (right, up) is outside the face's edge. It is negative on the face."""
        if self.outline:
            return float(polygon.signed_distances(self.corners, at)[0])
        right, up = np.asarray(at).tolist()
        return float(max(abs(right) - self.size[0] / 2, -up, up - self.size[1]))

    def turned_axes(self, degrees: float) -> Array:
        """Its axes, turned anticlockwise as the climber sees them."""
        right, up, out = self.axes
        cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
        return np.array([cos * right + sin * up, cos * up - sin * right, out])


@dataclass(frozen=True)
class Volume:
    """A convex solid that is bolted on a panel's face, and moves with it."""

    id: str
    panel: Panel
    at: tuple[float, float]  # the middle of its base, on the panel
    shape: str  # a key of VOLUME_SHAPES
    size: Vector  # the width and the length of its base, and how far it stands out
    rotation: float = 0.0  # degrees, anticlockwise as the climber sees it
    friction: float = 1.0  # of its bare faces

    @cached_property
    def axes(self) -> Array:
        return self.panel.turned_axes(self.rotation)

    @cached_property
    def extent(self) -> Array:
        return np.array(self.size)

    @cached_property
    def centre(self) -> Array:
        """The centre of its bounding box."""
        return self.panel.point(*self.at, self.size[2] / 2)

    @cached_property
    def cut_shape(self) -> Shape:
        """The solid within its bounding box."""
        unit = VOLUME_SHAPES[self.shape]
        vertices = np.subtract(unit.vertices, (0, 0, 0.5)) * self.extent
        return Shape((Convex.of_faces(vertices, (*unit.faces.values(), unit.base)),))

    @cached_property
    def vertices(self) -> Array:
        """In the world at rest."""
        return np.asarray(self.centre + self.cut_shape.parts[0].vertices @ self.axes)

    @cached_property
    def faces(self) -> Mapping[str, "VolumeFace"]:
        """Its faces by name, but for the one on the panel."""
        normals = self.cut_shape.parts[0].normals @ self.axes
        loops = VOLUME_SHAPES[self.shape].faces.items()
        return {
            name: self._face(name, self.vertices[list(loop)], normal)
            for (name, loop), normal in zip(loops, normals, strict=False)
        }

    def distances(self, points: Array) -> Array:
        """The signed distance of each point of the world at rest, which is negative inside."""
        return self.cut_shape.distances((points - self.centre) @ self.axes.T)[0]

    def _face(self, name: str, corners: Array, normal: Array) -> "VolumeFace":
        x, y, z = normal.tolist()
        is_level = math.hypot(x, y) < LEVEL
        face = VolumeFace(
            self.panel.id,
            vector(corners.mean(0)),
            (0.0, 0.0),
            overhang=math.degrees(math.atan2(-z, math.hypot(x, y))),
            heading=self.panel.heading if is_level else math.degrees(math.atan2(x, -y)),
            friction=self.friction,
            motion=self.panel.motion,
            depth=0.0,
            volume=self,
            name=name,
        )
        return face.with_outline(tuple((x, y) for x, y, _ in face.local(corners).tolist()))


@dataclass(frozen=True, kw_only=True)
class VolumeFace(Panel):
    """A face of a volume, as a panel whose origin is in its middle and whose up is uphill.

    It has the ``id`` and the motion of the panel that carries it, so all that follows a hold's
    panel, such as the rules for the feet, follows that one.
    """

    volume: Volume
    name: str

    @property
    def host(self) -> Panel:
        return self.volume.panel


@dataclass(frozen=True)
class Hold:
    """Something to grab or stand on."""

    id: str
    panel: Panel  # or a VolumeFace
    at: tuple[float, float]  # right of the panel's origin, and up its face
    kind: str
    rotation: float = 0.0  # degrees, anticlockwise as the climber sees it; 180 is an undercling
    size: float | None = None  # m of depth for the fingers; None is usual for its kind
    friction: float = 1.0  # as a multiple of usual rock's or resin's
    incut: float | None = None  # degrees that it tips back toward the wall; None is usual
    feet_only: bool = False  # the route's rules keep hands off it

    @property
    def is_handhold(self) -> bool:
        """Whether the game offers it to a hand. A foot chip is not, though a hand may try it."""
        return self.kind != "foot" and not self.feet_only

    @property
    def depth(self) -> float:
        """Its ``size`` in metres, or the usual size of its kind."""
        return USUAL_SIZES[self.kind] if self.size is None else self.size

    @cached_property
    def axes(self) -> Array:
        """The panel's axes, turned with the hold. The hold is pulled on against the second row."""
        return self.panel.turned_axes(self.rotation)

    @cached_property
    def grip_point(self) -> Array:
        """Where the knuckle or the toe goes, in the world at rest."""
        return self.panel.point(*self.at, GRIP_STANDOFF)


@dataclass(frozen=True)
class Bolt:
    """Somewhere to clip the rope."""

    id: str
    at: tuple[float, ...]  # right and up on its panel, or with no panel x, y and z
    panel: Panel | None = None

    @cached_property
    def point(self) -> Array:
        """Where the rope runs through it."""
        if self.panel is None:
            return np.array(self.at, dtype=float)
        return self.panel.point(self.at[0], self.at[1], BOLT_STANDOFF)


@dataclass(frozen=True)
class Photo:
    """A picture of the real wall, which the editor shows on a panel. Four points match the two."""

    panel: Panel
    file: str  # from the wall file's folder, with / between folders
    on_panel: Outline  # right and up
    in_photo: Outline  # shares of the upright picture's width and height, from its top left


@dataclass(frozen=True)
class Rope:
    """How a wall with bolts is belayed."""

    belay: Vector | None = None  # the belayer's hands; None is beside the first bolt's foot
    slack: float = 0.5  # m that the belayer leaves


@dataclass(frozen=True)
class Route:
    """Where a climb starts and ends."""

    # For each limb, a hold's id or a point on a bare surface. A limb left out starts free.
    start: Mapping[str, str | Vector] = field(default_factory=dict)
    finish: tuple[str, ...] = ()
    finish_seconds: float = 0.5  # how long both hands must stay on the finish
    finish_height: float | None = None  # m: anything that a hand holds above this is a finish too
    top_out: bool = False  # standing on top, above every hold, is a finish too
    # The route's rules. An "optional" field counts in a wall's digest only when it is set.
    footless: bool = field(default=False, metadata={"optional": True})  # except `feet_on`
    feet_on: tuple[str, ...] = field(default=(), metadata={"optional": True})  # only these panels
    no_matching: bool = field(default=False, metadata={"optional": True})


@dataclass(frozen=True)
class Problem:
    """A named climb on some of a wall's holds. Those of its start and finish need not be listed."""

    name: str
    holds: tuple[str, ...] = ()  # for hands and feet
    route: Route = field(default_factory=Route)
    feet: tuple[str, ...] = ()  # for feet only
    open_feet: str = ""  # one of OPEN_FEET, or "" for only those that are listed
    grade: str = ""
    description: str = ""
    read_as: str = field(default="", compare=False, repr=False)  # its name in its file, if any

    @cached_property
    def hand_holds(self) -> frozenset[str]:
        """The ids of the holds that a hand may take."""
        start = (self.route.start.get(LIMBS[hand]) for hand in HANDS)
        return frozenset(
            id for id in (*self.holds, *self.route.finish, *start) if isinstance(id, str)
        )

    @cached_property
    def named_holds(self) -> frozenset[str]:
        """The ids of all its holds, but for those that only ``open_feet`` gives it."""
        start = (place for place in self.route.start.values() if isinstance(place, str))
        return self.hand_holds.union(self.feet, start)

    def uses(self, hold: Hold) -> bool:
        """Whether any limb may take a hold of the whole wall."""
        if hold.id in self.named_holds or self.open_feet == "all":
            return True
        return self.open_feet == "footholds" and not hold.is_handhold


@dataclass(frozen=True)
class Spawn:
    """Where the climber starts on foot."""

    at: Vector  # the feet
    heading: float = 0.0  # degrees


@dataclass(frozen=True)
class Goal:
    """Where a course ends."""

    at: Vector  # the feet
    radius: float = 1.0  # m
    floor: float | None = None  # m: to land lower than this is to have fallen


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
    rope: Rope = Rope()
    # False if plain holds stand in for ones that nobody has described. It counts in a digest only
    # where the description does not say the same, so that those of older imports stay as they were.
    holds_known: bool = field(
        default=True,
        metadata={"optional": True, "usual": lambda wall: STAND_INS not in wall.description},
    )
    volumes: tuple[Volume, ...] = field(default=(), metadata={"optional": True})
    photos: tuple[Photo, ...] = field(default=(), metadata={"digested": False})
    # A problem acts on a climb only through ``holds`` and ``route``, once it has been chosen.
    problems: tuple[Problem, ...] = field(default=(), metadata={"digested": False})
    problem: str = field(default="", compare=False)  # the name of the one that this wall is
    problem_of: "Wall | None" = field(default=None, compare=False, repr=False)

    @property
    def whole(self) -> "Wall":
        """The wall with all its holds and its own route, of which this may be one problem."""
        return self.problem_of or self

    @property
    def reference(self) -> str:
        """What ``load_wall`` takes to read it again, or "" if it came from no file."""
        return f"{self.source}#{self.problem}" if self.source and self.problem else self.source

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
