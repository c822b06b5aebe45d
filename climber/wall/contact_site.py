"""Contact sites: a hold, a bare panel or rock under a hand or a foot, described in one way."""

import math
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, NamedTuple, Self

import numpy as np

from climber.base.terms import Array
from climber.base.vectors import crossed, length, unit
from climber.wall.parts.holds import GRAB_RADIUS, GRIP_STANDOFF, Hold
from climber.wall.parts.panels import Panel, VolumeFace
from climber.wall.shapes.polygon import nearest_inside

if TYPE_CHECKING:  # importing it loads Numba
    from climber.wall.rock.solid import Rock

BROAD = 0.1  # m: the depth of a surface that takes a whole palm or sole
PARALLEL = 0.1  # the sine of the angle up to which a face counts as parallel to its panel
ROUNDED_BACK = -20  # degrees of incut on the side of a hold that is not meant to be used

# Each kind's bearing surfaces: degrees round from the hold's top, degrees tipped back toward the
# wall (negative slopes off), and the share of the hold's depth.
_BEARINGS = {
    "jug": ((0, 40, 1.0),),
    "edge": ((0, 12, 1.0),),
    "crimp": ((0, 15, 1.0),),
    "sloper": ((0, -22, 1.0),),
    "pinch": ((60, 0, 0.6), (-60, 0, 0.6)),
    "pocket": ((0, 25, 0.6),),  # deep, but with room for two or three fingers only
    "foot": ((0, 0, 1.0),),
}


class BearingSurface(NamedTuple):
    """A bearing surface: one that fingers or a shoe can press on."""

    normal: Array  # out of the surface
    depth: float  # m of it that the fingers or the shoe can use


@dataclass(frozen=True, eq=False)
class ContactSite:
    """A place that a hand or a foot can use. Points and directions are for the wall at rest."""

    id: str  # the hold's, or that of the panel, the volume or the rock
    kind: str  # a kind of hold, or "face", "rock", "ledge" or "ground"
    point: Array  # where the knuckle or the toe goes
    axes: Array  # rows: right, up and out, of the wall near the point
    bearings: tuple[BearingSurface, ...]
    friction: float  # as a multiple of usual rock's
    panel: str = ""  # the id of the panel that carries it, if one does
    # On a volume, the axes of its face. ``axes`` are then its panel's, which the body turns to.
    face_axes: Array | None = None

    @property
    def surface_axes(self) -> Array:
        """Right, up and out of the very surface that the limb is on."""
        return self.axes if self.face_axes is None else self.face_axes

    @property
    def sideways(self) -> Array:
        """The way along which two limbs share it. On a volume that never leads into the panel."""
        if self.face_axes is None:
            return np.asarray(self.axes[0])
        along = crossed(self.face_axes[2], self.axes[2])
        if length(along) < PARALLEL:
            return np.asarray(self.face_axes[0])
        return unit(along) * math.copysign(1, along @ self.axes[0])

    @property
    def marked(self) -> bool:
        """Whether it is one of the wall's holds, and not a bare surface."""
        return self.kind in _BEARINGS

    def __deepcopy__(self, memo: object) -> Self:
        return self  # it never changes

    def moved(self, rotation: Array, shift: Array) -> Self:
        """This site, rotated about the world's origin and then shifted."""
        return replace(
            self,
            point=rotation @ self.point + shift,
            axes=self.axes @ rotation.T,
            face_axes=None if self.face_axes is None else self.face_axes @ rotation.T,
            bearings=tuple(
                BearingSurface(rotation @ normal, depth) for normal, depth in self.bearings
            ),
        )


def on_hold(hold: Hold, stood_on: bool = False) -> ContactSite:
    """The site on a hold, for a hand or a hook, or for a foot if it is ``stood_on``.

    A foot stands on the hold's top, which slopes off more the further the hold is turned.
    """
    right, up, out = hold.panel.axes if stood_on else hold.axes
    upright = (1 + math.cos(math.radians(hold.rotation))) / 2 if stood_on else 1.0
    bearings = []
    for around, usual, share in _BEARINGS[hold.kind]:
        incut = usual if hold.incut is None else hold.incut
        turn = 0.0 if stood_on else math.radians(around)
        tip = math.radians(incut * upright + ROUNDED_BACK * (1 - upright))
        side = math.cos(turn) * up + math.sin(turn) * right
        bearings.append(
            BearingSurface(math.cos(tip) * side - math.sin(tip) * out, share * hold.depth)
        )
    return _site_on(hold.panel, hold.id, hold.kind, hold.grip_point, tuple(bearings), hold.friction)


def on_face(panel: Panel, near: Array) -> ContactSite:
    """The site on a panel's bare face that is nearest to a point, for a smear or a palm's press.

    Every side of a block is a face.
    """
    if panel.outline:
        right, up = nearest_inside(panel.corners, panel.local(near)[:2]).tolist()
        name = panel.volume.id if isinstance(panel, VolumeFace) else panel.id
        point = panel.point(right, up, GRIP_STANDOFF)
        bearings = (BearingSurface(panel.axes[2], BROAD),)
        return _site_on(panel, name, "face", point, bearings, panel.friction)
    offset = panel.axes @ (near - panel.centre)
    half = panel.extent / 2
    side = int(np.argmax(np.abs(offset) - half)) if panel.is_block else 2
    way = math.copysign(1, offset[side]) if panel.is_block else 1.0
    place = np.minimum(np.maximum(offset, -half), half)
    place[side] = way * (half[side] + GRIP_STANDOFF)
    out = way * panel.axes[side]
    up = -panel.axes[2] if side == 1 else panel.axes[1]
    axes = np.array([np.cross(up, out), up, out]) if panel.is_block else panel.axes
    point = panel.centre + place @ panel.axes
    bearing = BearingSurface(out, BROAD)
    return ContactSite(panel.id, "face", point, axes, (bearing,), panel.friction, panel.id)


def on_rock(rock: "Rock", near: Array, foot: bool) -> ContactSite | None:
    """The site that a hand or a foot settles on near a point, or None if the rock is too far."""
    grip = rock.grip_near(near, foot, GRAB_RADIUS, GRIP_STANDOFF)
    if grip is None:
        return None
    bearings = tuple(BearingSurface(normal, min(depth, BROAD)) for normal, depth in grip.bearings)
    return ContactSite(rock.id, "rock", grip.point, grip.axes, bearings, rock.friction)


def _site_on(
    panel: Panel,
    id: str,
    kind: str,
    point: Array,
    bearings: tuple[BearingSurface, ...],
    friction: float,
) -> ContactSite:
    face_axes = None if panel.host is panel else panel.axes
    return ContactSite(id, kind, point, panel.host.axes, bearings, friction, panel.id, face_axes)
