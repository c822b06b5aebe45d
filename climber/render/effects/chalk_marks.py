"""The chalk that hands leave on the wall, and the dust that a climber raises."""

import math
from functools import cached_property
from typing import NamedTuple

import numpy as np

from climber.base.terms import FEET, HANDS, Array
from climber.base.vectors import about_z, length
from climber.render.characters.figure import BAG_MOUTH, BONE
from climber.render.effects import dust
from climber.render.mesh import TransparentMesh
from climber.render.scenery.holds import hold_mesh
from climber.sim.frame import Frame
from climber.sim.impacts import Impacts
from climber.wall.model import Wall
from climber.wall.parts.holds import Hold
from climber.wall.queries.geometry import WallGeometry
from climber.wall.shapes.polygon import signed_distances

MOST_MARKS = 40  # the oldest is dropped
WHITE = (0.96, 0.96, 0.94)
OPACITY = (0.35, 0.85)  # from a hand with no chalk left, and from a fresh one
LIFT = {"face": 0.003, "rock": 0.01}  # m off each, clear of the depth buffer's error
PROBE = 0.16  # m in front of a hand and behind it, within which its print lands on the wall
SMEAR = 0.075  # m from the fingers, over which a hold is whitened
# A hand's print, as ovals: right and up of the knuckles, and half the width and the height, in m.
PRINT = (
    (0.0, -0.055, 0.075, 0.085),
    (-0.038, 0.035, 0.017, 0.04),
    (-0.013, 0.05, 0.017, 0.048),
    (0.013, 0.05, 0.017, 0.048),
    (0.038, 0.035, 0.017, 0.04),
)
SIDES = 6  # of an oval
RUNNING = 3.0  # m/s, from which a step raises dust
BILLOW = 0.12  # m over the floor that a landing's dust starts, so that the floor does not clip it
HARD_LANDING = 6.0  # m/s

_OVAL = np.array(
    [(0, 0), *((math.cos(a), math.sin(a)) for a in np.arange(SIDES) * math.tau / SIDES)]
)
_SPOTS = np.concatenate([_OVAL * (wide, tall) + (x, y) for x, y, wide, tall in PRINT])
_FANS = np.array(
    [
        (first, first + 1 + k, first + 1 + (k + 1) % SIDES)
        for first in range(0, len(_SPOTS), len(_OVAL))
        for k in range(SIDES)
    ]
)


class Mark(NamedTuple):
    """One hand's chalk."""

    t: float
    moving_panel: int | None  # the index of the one that it is on, if any
    triangles: TransparentMesh  # for the wall at rest


class ChalkMarks:
    """The chalk and dust of one climb. Given an earlier frame, it erases the marks made since."""

    def __init__(self, wall: Wall) -> None:
        self._wall = wall
        self._dust = dust.Dust()
        self._impacts = Impacts()
        self._last: Frame | None = None
        self._marks: list[Mark] = []
        self._by_panel: dict[int | None, TransparentMesh] = {}

    def update(self, frame: Frame) -> tuple[TransparentMesh | None, dust.Puffs | None]:
        """Take in a frame. Returns the chalk on the wall and the dust in the air at that time."""
        last, self._last = self._last, frame
        if last is not None and frame.t < last.t:
            self._keep([mark for mark in self._marks if mark.t <= frame.t])
        else:
            for hand in HANDS:
                if (name := frame.holds[hand]) and (last is None or _has_moved(hand, last, frame)):
                    self._keep([*self._marks, self._mark(frame, hand, name)][-MOST_MARKS:])
        if last is not None and frame.t > last.t:
            self._emit_dust(last, frame)
        return self._chalk(frame), self._dust.puffs(frame.t, frame.wind)

    def _emit_dust(self, last: Frame, frame: Frame) -> None:
        """Raise a cloud for each grab, slip, chalking, landing or running step between frames."""
        emit = self._dust.emit
        t = frame.t
        if frame.holds != last.holds or frame.hold_kinds != last.hold_kinds:
            for limb, (was, now) in enumerate(zip(last.holds, frame.holds, strict=True)):
                if limb in HANDS and _has_moved(limb, last, frame) and (now or last.slipping[limb]):
                    emit(dust.SLAP, frame.tips[limb], t, _whiteness(frame, limb))
                elif limb in FEET and was and not now and last.slipping[limb]:
                    emit(dust.SCUFF, frame.tips[limb], t)
        if any(a > b for a, b in zip(frame.chalk.tolist(), last.chalk.tolist(), strict=True)):
            turn = frame.segment_rotations[BONE["trunk"]]
            hips = frame.segment_positions[0]
            emit(dust.CHALKING, hips + turn @ BAG_MOUTH * frame.scale, t)
        landing, steps = self._impacts.detect(frame)
        if landing:
            under = np.append(frame.com[:2], frame.segment_positions[:, 2].min() + BILLOW)
            emit(dust.LANDING, under, t, min(landing / HARD_LANDING, 1.0))
        if steps and length(frame.com_velocity) > RUNNING:
            emit(dust.SCUFF, frame.tips[steps[0]], t)

    def _keep(self, marks: list[Mark]) -> None:
        self._marks = marks
        self._by_panel = {
            moving_panel: np.concatenate(
                [mark.triangles for mark in marks if mark.moving_panel == moving_panel]
            )
            for moving_panel in {mark.moving_panel for mark in marks if len(mark.triangles)}
        }

    def _chalk(self, frame: Frame) -> TransparentMesh | None:
        parts = []
        for moving_panel, triangles in self._by_panel.items():
            if moving_panel is not None:
                turn = frame.panel_rotations[moving_panel]
                shift = frame.panel_shifts[moving_panel]
                triangles = triangles.copy()
                corners = triangles.reshape(-1, 7)
                corners[:, :3] = corners[:, :3] @ turn.T + shift
            parts.append(triangles)
        return np.concatenate(parts) if len(parts) > 1 else parts[0] if parts else None

    def _mark(self, frame: Frame, hand: int, name: str) -> Mark:
        wall = self._wall
        tip = frame.tips[hand]
        axes = frame.hold_axes[hand]
        hold = wall.holds[name] if frame.marked_holds[hand] else None
        moving_panel = wall.panel_indices.get(hold.panel.id if hold else name)
        if moving_panel is not None and wall.panels[moving_panel].motion:
            turn = frame.panel_rotations[moving_panel]
            tip = (tip - frame.panel_shifts[moving_panel]) @ turn
            axes = axes @ turn
        else:
            moving_panel = None
        tilt = about_z(0.3 * math.sin(37 * frame.t + hand))
        if hold:
            triangles = np.concatenate([_print_round(hold, tilt @ hold.axes), _smear(hold)])
        else:
            triangles = self._print(tip, tilt @ axes)
        triangles[:, :, 6] *= _whiteness(frame, hand)
        return Mark(frame.t, moving_panel, triangles)

    def _print(self, knuckles: Array, axes: Array) -> TransparentMesh:
        """A hand's print projected onto the wall, without any triangles that miss it."""
        corners = _spots(knuckles + PROBE * axes[2], axes)
        out = axes[2]
        landed = np.zeros(len(corners), bool)
        for index, corner in enumerate(corners):
            hit = self._geometry.cast(corner[:3].copy(), -out)
            if hit.surface and hit.distance < 2 * PROBE:
                corner[:3] += (LIFT[hit.surface] - hit.distance) * out
                landed[index] = True
        return np.asarray(corners[_FANS[landed[_FANS].all(1)]])

    @cached_property
    def _geometry(self) -> WallGeometry:
        return WallGeometry(self._wall)


def _has_moved(limb: int, last: Frame, frame: Frame) -> bool:
    """Whether a limb is on something else. The kind counts, as a panel may have a hold's id."""
    return frame.holds[limb] != last.holds[limb] or frame.hold_kinds[limb] != last.hold_kinds[limb]


def _whiteness(frame: Frame, hand: int) -> float:
    return OPACITY[0] + float(frame.chalk[hand]) * (OPACITY[1] - OPACITY[0])


def _spots(knuckles: Array, axes: Array) -> Array:
    corners = np.zeros((len(_SPOTS), 7))
    corners[:, :3] = knuckles + _SPOTS @ axes[:2]
    corners[:, 3:6] = WHITE
    corners[:: len(_OVAL), 6] = 1.0
    return corners


def _print_round(hold: Hold, axes: Array) -> TransparentMesh:
    """A hand's print, flat on a hold's panel, without any triangles that pass its edge."""
    panel = hold.panel
    corners = _spots(panel.point(*hold.at, LIFT["face"]), axes)
    past = signed_distances(panel.corners, panel.local(corners[:, :3])[:, :2])
    return np.asarray(corners[_FANS[past[_FANS].max(1) < 0]])


def _smear(hold: Hold) -> TransparentMesh:
    """A layer of chalk over the part of a hold that the fingers lie on."""
    mesh = hold_mesh(hold)
    across, up, _ = ((mesh.positions - hold.grip_point) @ hold.axes.T).T
    cover = np.clip(1.1 - np.hypot(across, 1.5 * np.minimum(up, 0)) / SMEAR, 0, 0.62)
    cover *= mesh.colours.max(1) > 0.4  # none gets into a pocket, or a bolt's head
    points = mesh.positions + LIFT["face"] / 2 * mesh.normals
    corners = np.column_stack([points, np.tile(WHITE, (len(points), 1)), cover])
    return np.asarray(corners[mesh.triangles[cover[mesh.triangles].max(1) > 0.25]])
