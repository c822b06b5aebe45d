"""Panels and blocks, and the volumes and photos on them."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from climber.base.terms import Array, Vector
from climber.base.vectors import vector
from climber.wall.parts.motions import Hang, Sway, Swing, Turn
from climber.wall.shapes import polygon
from climber.wall.shapes.convex import Convex, Shape
from climber.wall.shapes.volumes import VOLUME_SHAPES

Outline: TypeAlias = tuple[tuple[float, float], ...]
PANEL_DEPTH = 0.2  # m of solid behind a face. A fast hand would pass through less.
TAGS = ("cover", "cling")  # can be hugged; can be wall-jumped from
LEVEL = 1e-6  # the sine of the slope of a face that has no heading of its own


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
class Photo:
    """A picture of the real wall, which the editor shows on a panel. Four points match the two."""

    panel: Panel
    file: str  # from the wall file's folder, with / between folders
    on_panel: Outline  # right and up
    in_photo: Outline  # shares of the upright picture's width and height, from its top left
