"""From simulated frames to the drawn skeleton.

The simulation has no wrists, fingers, neck or lungs, and never trembles. All that is posed here,
for the eye alone.
"""

import math
from functools import lru_cache

import numpy as np

from climber.base.terms import CARRIED, FEET, HANDS, SEGMENTS, Array
from climber.base.vectors import UP, about_x, about_z, basis, clamp, easing, length, unit
from climber.body.anatomy import SIDES
from climber.render.characters.arm_pose import ArmPoser
from climber.render.characters.face_pose import pose_face
from climber.render.characters.fatigue_gestures import Strain, breath, strain_of
from climber.render.characters.figure import BONE, BONES, DIGITS, HAIR_TIE
from climber.render.characters.grasps import Contact
from climber.render.characters.head_room import clear_of_arms
from climber.render.characters.leg_pose import LegPoser
from climber.render.characters.planted_palms import PlantedPalms
from climber.render.characters.trunk_pose import pose_trunk
from climber.render.hold_scale import hold_scale
from climber.sim.frame import Frame
from climber.wall.contact_site import on_rock
from climber.wall.model import Wall
from climber.wall.parts.holds import GRIP_STANDOFF, HOLD_KINDS

GRIP_SECONDS = 0.05  # time constant of a hand closing or opening
GAZE_SECONDS = 0.16  # and of the head turning
FACE_SECONDS = 0.12  # and of a grimace
GAZE_LIMITS = np.array([1.15, 0.7])  # radians to the side, and up or down
RESTING_GAZE = np.array([0.0, 0.25])
PEEKING = 5.0  # radians that the head turns for each that the trunk leans out of cover
SPOTTING = (0.55, 0.15)  # radians that a faller looks down, and more for each m/s of the drop
SETTLED = 0.02  # a share of a change that is made all at once
HEAD_DROOP = 0.4  # radians, when out of breath
HEAD_HEAVE = 0.05  # and with each breath then
SHOULDER_HEAVE = 0.007  # m, likewise
FEEL_AGAIN = 0.042  # m that a limb moves on rock before its axes are found again
# A limb closes a few centimetres off its hold, and is drawn on it.
SNAP = 0.07  # m, the most
MATCHING = 0.045  # m that each of two limbs on one hold keeps to its own side
SHRUNK = 0.01  # of its size, for what is missing
HAIR_SECONDS = 0.12  # time constant of the ponytail's swing
HAIR_DRAG = 0.14  # of its weight, for each m/s of air

_HINGES, _UPPERS, _LOWERS = (
    np.array([BONE[f"{side}_{part}"] for part in parts for side in SIDES])
    for parts in (("elbow", "knee"), ("upper_arm", "thigh"), ("forearm", "shank"))
)
_NAMES = (*SEGMENTS, "chest")
_SIMULATED = np.array([BONE[name] for name in _NAMES])  # the bones that follow a frame's segments
_JOINTED = np.arange(len(_NAMES))
_ONE_PIECE = np.array([*range(len(SEGMENTS)), BONE["trunk"]])
# The axis along which each segment is stretched.
_LENGTHWISE = np.array([(0, 1, 0) if name.endswith("foot") else (0, 0, 1) for name in _NAMES])


class Poser:
    """Poses the skeleton frame after frame, easing the fingers, the wrists and the gaze."""

    def __init__(self, wall: Wall) -> None:
        self._wall = wall
        self._contacts = [Contact() for _ in range(4)]
        self._arms = [ArmPoser(hand, self._contacts[hand]) for hand in HANDS]
        self._legs = LegPoser([self._contacts[foot] for foot in FEET])
        self._palms = PlantedPalms(wall)
        self._felt_at = np.full((4, 3), math.inf)  # where each limb's axes on rock were found
        self._gaze = RESTING_GAZE.copy()
        self._grimace = 0.0
        self._doings: list[tuple[object, ...]] = [()] * 4
        self._unsettled = [1.0] * 4  # the share of each limb's last change that is still to come
        self._hair = UP.copy()  # from its end to its tie

    def bones(self, frame: Frame, seconds: float = math.inf) -> Array:
        """Each bone's (3, 4) matrix into the world, this long after the previous call."""
        frame = self._palms.amend(frame)
        bones = np.empty((len(BONES), 3, 4))
        # The chest follows the named segments, if the trunk has one apart.
        segments = _JOINTED if len(frame.segment_positions) > len(SEGMENTS) else _ONE_PIECE
        sizes = _sizes(frame.scale, *frame.segment_stretches[segments].tolist())
        bones[_SIMULATED, :, :3] = frame.segment_rotations.take(segments, axis=0) * sizes
        bones[_SIMULATED, :, 3] = frame.segment_positions.take(segments, axis=0)
        closing = easing(seconds, GRIP_SECONDS)
        for limb in range(len(frame.holds)):
            self._settle(frame, limb, seconds, closing)
        strain = strain_of(frame)
        lungs = breath(frame.t, strain.winded)
        heave = bones[BONE["chest"], :, 2] * (SHOULDER_HEAVE * strain.winded * lungs)
        for hand, arm in enumerate(self._arms):
            arm.pose(frame, bones, seconds, heave, strain.trembling[hand])
        self._legs.pose(frame, bones, [strain.trembling[foot] for foot in FEET])
        _pose_hinges(bones, frame.scale)
        pose_trunk(bones, frame.scale, lungs)
        self._pose_head(frame, bones, seconds, strain, lungs)
        for name in frame.missing:
            _shrink_away(bones, name)
        return bones

    def _settle(self, frame: Frame, limb: int, seconds: float, closing: float) -> None:
        """Ease a hand or a foot toward how it should lie, unless it has long been there."""
        contact = self._contacts[limb]
        name = frame.holds[limb]
        kind = frame.hold_kinds[limb]
        partner = frame.holds[limb ^ 1] == name and frame.hold_kinds[limb ^ 1] == kind
        idle = frame.aims[limb] is None
        slipping = float(frame.slipping[limb])
        doing = name, kind, partner, frame.hooks[limb], idle, slipping, frame.state
        fresh = doing != self._doings[limb] or math.isinf(seconds)
        if name and kind and (fresh or self._wall.moves or kind not in HOLD_KINDS):
            contact.axes = self._axes(frame, limb, name, kind)
            contact.kind = kind
            if fresh:
                contact.size = hold_scale(self._wall.holds[name]) if kind in HOLD_KINDS else None
        if fresh:
            self._doings[limb] = doing
            self._unsettled[limb] = 1.0
        if self._unsettled[limb] < SETTLED:
            return
        self._unsettled[limb] *= 1 - closing
        closing = 1.0 if self._unsettled[limb] < SETTLED else closing
        contact.grip += closing * ((name is not None) - contact.grip)
        contact.snap += closing * (self._wanted_snap(frame, limb) - contact.snap)
        if limb in HANDS:
            self._arms[limb].settle(frame, closing)
        else:
            self._legs.settle(frame, limb, closing)

    def _wanted_snap(self, frame: Frame, limb: int) -> Array | float:
        name = frame.holds[limb]
        if name and frame.hold_kinds[limb] == "face" and name in self._wall.panel_indices:
            return self._snap_to_face(frame, limb, name)
        if name is None or frame.hold_kinds[limb] not in HOLD_KINDS:
            return 0.0
        hold = self._wall.holds[name]
        point = hold.grip_point
        if hold.panel.motion:
            panel = self._wall.panel_indices[hold.panel.id]
            point = frame.panel_rotations[panel] @ point + frame.panel_shifts[panel]
        way = point - frame.tips[limb]
        if frame.marked_holds[limb ^ 1] == name:
            way += (1 if limb % 2 else -1) * MATCHING * frame.hold_axes[limb, 0]
        return np.asarray(self._contacts[limb].axes @ way * (SNAP / max(length(way), SNAP)))

    def _snap_to_face(self, frame: Frame, limb: int, name: str) -> Array:
        """Straight in toward whichever side of a panel or a volume the limb is on."""
        index = self._wall.panel_indices[name]
        panel = self._wall.panels[index]
        turn = frame.panel_rotations[index]
        tip = (frame.tips[limb] - frame.panel_shifts[index]) @ turn
        out = frame.hold_axes[limb, 2] @ turn
        if volume := next((each for each in self._wall.volumes if each.id == name), None):
            gap = tip @ out - (volume.vertices @ out).max()
        else:
            gap = (tip - panel.centre) @ out - np.abs(panel.axes @ out) @ panel.extent / 2
        return np.array([0.0, 0.0, clamp(GRIP_STANDOFF - float(gap), -SNAP, SNAP)])

    def _pose_head(
        self, frame: Frame, bones: Array, seconds: float, strain: Strain, lungs: float
    ) -> None:
        wanted = _wanted_gaze(frame, HEAD_DROOP * strain.winded * (1 - strain.grimace))
        wanted = clear_of_arms(wanted, bones, frame.scale)
        self._gaze += easing(seconds, GAZE_SECONDS) * (wanted - self._gaze)
        self._grimace += easing(seconds, FACE_SECONDS) * (strain.grimace - self._grimace)
        turn, nod = self._gaze.tolist()
        head = BONE["head"]
        looking = about_z(turn) @ about_x(nod + HEAD_HEAVE * strain.winded * lungs)
        axes = frame.segment_rotations[head] @ looking
        bones[head, :, :3] = axes * frame.scale
        bones[head, :, 2] *= frame.segment_stretches[head]
        pose_face(bones, self._grimace, strain.winded * (0.75 + 0.25 * lungs))
        self._pose_hair(frame, bones, axes[:, 1], seconds)

    def _pose_hair(self, frame: Frame, bones: Array, ahead: Array, seconds: float) -> None:
        """Let the ponytail hang and stream in the air, but never through the head."""
        head = bones[BONE["head"]]
        tail = bones[BONE["ponytail"]]
        wanted = UP + HAIR_DRAG * (frame.com_velocity - frame.wind)
        self._hair += easing(seconds, HAIR_SECONDS) * (wanted - self._hair)
        along = unit(self._hair + max(0.2 - self._hair @ ahead, 0.0) * ahead)
        tail[:, :3] = basis(along, ahead) * frame.scale
        tail[:, 3] = head[:, 3] + head[:, :3] @ HAIR_TIE

    def _axes(self, frame: Frame, limb: int, name: str, kind: str) -> Array:
        """Right, up and out of what a limb is on, with up as the side that it bears on."""
        if kind == "rock":
            return self._axes_on_rock(frame, limb, name)
        axes: Array = frame.hold_axes[limb]
        if kind not in HOLD_KINDS or (limb in FEET and not frame.hooks[limb]):
            return axes
        return about_z(-math.radians(self._wall.holds[name].rotation)) @ axes

    def _axes_on_rock(self, frame: Frame, limb: int, name: str) -> Array:
        tip = frame.tips[limb]
        contact = self._contacts[limb]
        if math.dist(tip, self._felt_at[limb]) < FEEL_AGAIN and contact.kind == "rock":
            return contact.axes  # feeling the rock is too slow for every frame
        self._felt_at[limb] = tip
        rock = next(rock for rock in self._wall.rocks if rock.id == name)
        if (site := on_rock(rock, tip, limb in FEET)) is None:
            return frame.face
        _, up, out = site.axes
        return basis(out, site.bearings[0].normal + up / 4).T


@lru_cache(maxsize=8)
def _sizes(scale: float, *stretches: float) -> Array:
    """The factor on each axis of each simulated bone."""
    return np.asarray(scale * (1 + _LENGTHWISE * (np.array(stretches)[:, None] - 1))[:, None])


def _shrink_away(bones: Array, limb: str) -> None:
    """Draw a hand with its fingers, or a foot, into its joint."""
    side, _, part = limb.partition("_")
    digits = [BONE[f"{side}_{digit}"] for digit in DIGITS if part == "hand"]
    bones[BONE[limb], :, :3] *= SHRUNK
    bones[digits] = bones[BONE[limb]]


def _pose_hinges(bones: Array, scale: float) -> None:
    """Turn each elbow and knee halfway from the segment above it to the one below."""
    lowers = bones.take(_LOWERS, axis=0)
    halfway = bones.take(_UPPERS, axis=0)[:, :, :3] + lowers[:, :, :3]
    lowers[:, :, :3] = halfway * (scale / np.sqrt((halfway**2).sum(1, keepdims=True) + 1e-12))
    bones[_HINGES] = lowers


def _wanted_gaze(frame: Frame, droop: float) -> Array:
    """The head's turn and nod toward whatever is being reached for, hands first."""
    head = BONE["head"]
    aim = next((aim for aim in frame.aims if aim is not None), None)
    if aim is None and frame.state in CARRIED:
        return _gaze_on_foot(frame)
    if aim is None:
        # However the chest has turned, a climber on holds faces the wall.
        aside = float(frame.face[2] @ frame.segment_rotations[head, :, 0])
        return np.array([aside if any(frame.holds) else 0.0, RESTING_GAZE[1] - droop])
    eyes = frame.segment_positions[head] + 0.1 * UP
    x, y, z = (aim - eyes) @ frame.segment_rotations[head]
    wanted = np.array([math.atan2(-x, abs(y)), math.atan2(z, math.hypot(x, y))])
    return wanted.clip(-GAZE_LIMITS, GAZE_LIMITS)


def _gaze_on_foot(frame: Frame) -> Array:
    """Level however the trunk stoops, and toward the view. In cover that is over a shoulder.

    A faller looks down at the landing.
    """
    (_, _, lean), _, (_, ahead, _) = (
        about_z(-math.radians(frame.heading)) @ frame.segment_rotations[BONE["head"]]
    ).tolist()
    aside = math.sin(math.radians(frame.look[0] - frame.heading))
    if frame.state == "cover":
        aside = -PEEKING * lean
    nod = -math.asin(clamp(ahead, -1, 1))
    if frame.state == "fall":
        nod -= max(0.0, SPOTTING[0] - SPOTTING[1] * frame.com_velocity[2])
    wanted: Array = np.array([aside, nod])
    return wanted.clip(-GAZE_LIMITS, GAZE_LIMITS)
