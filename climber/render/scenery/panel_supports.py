"""The supports of a moving panel: a gantry and chains, a mast and arms, or rails."""

import math
from typing import NamedTuple

import numpy as np

from climber.base.terms import Array
from climber.base.vectors import UP, about_z, basis, length, unit
from climber.render.extent import corners, swept
from climber.render.materials.palette import Colour, rgb
from climber.render.mesh import Mesh, Ring, ellipsoid, loft
from climber.render.scenery.landscape import GROUND_LEVEL
from climber.wall.motion import MovingPanel
from climber.wall.parts.motions import Hang, Sway
from climber.wall.parts.panels import PANEL_DEPTH, Panel
from climber.wall.shapes.polygon import nearest_inside

GIRDER, STEEL, HUB = rgb(0x4C5868), rgb(0xB9C2CC), rgb(0xF2B21B)
POST, AXLE, ARM, BEARING = 0.065, 0.045, 0.03, 0.11  # m, radii
LINK = (0.04, 0.016, 0.07)  # m, the radii of a link of chain
LINK_PITCH = 0.105  # m
CLEARANCE = 0.3  # m from a panel to what stands beside or behind it
INSET = 0.15  # m in from a panel's edge, where a chain or an arm is fixed
RAKE = 0.35  # m that a strut's foot stands off, for each metre of height
ALONG = 0.7  # the cosine from which two directions count as the same


class Supports(NamedTuple):
    """The meshes that stand still and those that move with the panel, all at rest."""

    still: list[Mesh]
    carried: list[Mesh]


def supports(moving_panel: MovingPanel) -> Supports:
    """The supports for a panel's kind of motion. A block has none: a runner would pass through."""
    if moving_panel.panel.is_block:
        return Supports([], [])
    if isinstance(moving_panel.motion, Sway):
        return _rails(moving_panel, math.hypot(*moving_panel.motion.offset))
    return (
        _mast(moving_panel)
        if abs(moving_panel.axis @ moving_panel.panel.axes[2]) > ALONG
        else _gantry(moving_panel)
    )


def _gantry(moving_panel: MovingPanel) -> Supports:
    """An axle with a bearing beyond each end of the panel."""
    panel = moving_panel.panel
    axis = moving_panel.axis
    pivot = moving_panel.pivot
    along = (corners(panel) - pivot) @ axis
    low, high = float(along.min()), float(along.max())
    still = []
    carried = []
    for end, way in ((low, -1), (high, 1)):
        bearing = pivot + (end + way * CLEARANCE) * axis
        still += [
            _bar(pivot + end * axis, bearing, AXLE, STEEL),
            _bar(bearing - POST * axis, bearing + POST * axis, BEARING, HUB),
        ]
        if abs(axis[2]) < ALONG:
            still += _legs(bearing, _behind(panel), way * axis)
        else:  # a post under an upright axle would stand in the panel's way
            foot = bearing + _behind(panel) * _reach_behind(panel, bearing, _behind(panel))
            still += [_bar(bearing, foot, POST, GIRDER), *_legs(foot, _behind(panel))]
        top = pivot + (end - way * INSET) * axis
        carried += _hanger(moving_panel, top, _fixing(panel, top))
    middle = pivot + (low + high) / 2 * axis
    if length(_fixing(panel, middle) - middle) > INSET:  # or the axle would lie across the face
        still.append(_bar(pivot + low * axis, pivot + high * axis, AXLE, STEEL))
    return Supports(still, carried)


def _mast(moving_panel: MovingPanel) -> Supports:
    """An axle that points at the climber, from a frame behind the panel."""
    panel = moving_panel.panel
    out = moving_panel.panel.axes[2]
    back = -moving_panel.axis * np.sign(moving_panel.axis @ out)
    hub = moving_panel.pivot + back * ((moving_panel.pivot - panel.centre) @ out) / -(back @ out)
    bearing = hub + back * _reach_behind(panel, hub, back)
    still = [
        _bar(hub, bearing, AXLE, STEEL),
        _bar(bearing - POST * back, bearing + POST * back, BEARING, HUB),
    ]
    for side in (-1, 1):
        foot = bearing * (1, 1, 0) + side * RAKE * bearing[2] * panel.axes[0] + GROUND_LEVEL * UP
        still.append(_bar(bearing, foot, POST, GIRDER))
    carried = [_bar(hub - POST * back, hub + POST * back, BEARING, HUB)]
    for side in (-1, 1):
        carried += _hanger(
            moving_panel, hub, _fixing(panel, hub + side * panel.size[0] * panel.axes[0])
        )
    return Supports([*still, *_legs(bearing, _behind(panel))[1:]], carried)


def _rails(moving_panel: MovingPanel, stroke: float) -> Supports:
    """Two rails behind the panel, or two rams if it moves in and out."""
    panel = moving_panel.panel
    axis = moving_panel.axis
    apart = int(abs(axis @ panel.axes[0]) >= abs(axis @ panel.axes[1]))
    still = []
    carried = []
    for side in (-1, 1):
        shoe = panel.centre - (PANEL_DEPTH / 2 + AXLE) * panel.axes[2]
        shoe = shoe + side * panel.size[apart] / 3 * panel.axes[apart]
        if abs(outward := float(axis @ panel.axes[2])) > 1 - ALONG:
            back = -axis * np.sign(outward)
            near, far = (shoe + back * (k * stroke + CLEARANCE) for k in (1, 3))
            carried.append(_bar(shoe, near + stroke * back, AXLE, STEEL))
            still += [_bar(near, far, BEARING, HUB), *_legs(far, _behind(panel))]
            continue
        span = stroke + float(np.ptp(corners(panel) @ axis)) / 2 + CLEARANCE
        ends = shoe - span * axis, shoe + span * axis
        still.append(_bar(*ends, AXLE, STEEL))
        for end in ends:
            stop = _bar(end - POST * axis, end + POST * axis, BEARING, HUB)
            still += [stop, *_legs(end, _behind(panel))]
    return Supports(still, carried)


def _behind(panel: Panel) -> Array:
    return about_z(math.radians(panel.heading))[:, 1]


def _reach_behind(panel: Panel, start: Array, back: Array) -> float:
    """How far back from a point a post must stand, to be clear of the panel wherever it goes."""
    return max(float(((swept(panel, corners(panel)) - start) @ back).max()), 0.0) + CLEARANCE


def _fixing(panel: Panel, near: Array) -> Array:
    """The place inside a panel that is nearest to a point."""
    right, up, _ = panel.axes @ (near - np.array(panel.origin))
    if panel.outline:
        right, up = nearest_inside(panel.corners, (right, up), ARM)
        return panel.point(right, up, -PANEL_DEPTH / 2)
    half = max(panel.size[0] / 2 - INSET, 0.0)
    return panel.point(np.clip(right, -half, half), np.clip(up, 0, panel.size[1]), -PANEL_DEPTH / 2)


def _hanger(moving_panel: MovingPanel, top: Array, fixing: Array) -> list[Mesh]:
    """A chain for a panel that hangs, and an arm for one that is driven."""
    span = length(fixing - top)
    if span < INSET or not isinstance(moving_panel.motion, Hang):
        return [_bar(top, fixing, ARM, STEEL)]
    axes = basis(unit(fixing - top), moving_panel.panel.axes[2] + 1e-3).T
    link = ellipsoid((0.0, 0.0, 0.0), LINK, STEEL, sides=6)
    count = math.ceil(span / LINK_PITCH)
    return [
        link.placed(top + (fixing - top) * k / count, about_z(k * math.pi / 2) @ axes)
        for k in range(count + 1)
    ]


def _legs(top: Array, *ways: Array) -> list[Mesh]:
    """A post down from a point, and a strut raked out each way."""
    foot = top * (1, 1, 0) + GROUND_LEVEL * UP
    struts = [_bar(top, foot + RAKE * top[2] * way * (1, 1, 0), AXLE, GIRDER) for way in ways]
    return [_bar(top, foot, POST, GIRDER), *struts]


def _bar(start: Array, end: Array, radius: float, colour: Colour) -> Mesh:
    span = length(end - start)
    way = unit(end - start)
    rings = [Ring(0.0, 1e-4, 1e-4, 0.0, colour), Ring(0.0, radius, radius)]
    rings += [Ring(z, radius, radius) for z in (0.0, span, span)] + [Ring(span, 1e-4, 1e-4)]
    return loft(rings, 10).placed(start, basis(way, np.eye(3)[np.abs(way).argmin()]).T)
