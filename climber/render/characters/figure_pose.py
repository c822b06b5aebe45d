"""From simulated frames to the drawn skeleton.

The simulation has no wrists, fingers or neck, and its arms never tremble. All that is posed here,
for the eye alone.
"""

import math
from typing import NamedTuple

import numpy as np

from climber.base.terms import CARRIED, FEET, HANDS, SEGMENTS, Array, Vector
from climber.base.vectors import UP, about_x, about_z, basis, easing, length, unit
from climber.body.links import reference_body
from climber.render.characters import leg_overlap
from climber.render.characters.fatigue_gestures import shake_out, tremor
from climber.render.characters.figure import (
    BAG_MOUTH,
    BONE,
    BONES,
    FINGER,
    FOREARM,
    HAIR_TIE,
    PALM,
    THUMB_ROOT,
    UPPER_ARM,
)
from climber.sim.frame import Frame
from climber.wall.contact_site import on_rock
from climber.wall.model import HOLD_KINDS, Wall

GRIP_SECONDS = 0.05  # time constant of a hand closing or opening
GAZE_SECONDS = 0.16  # and of the head turning
DIP_SECONDS = 0.07  # and of a hand going into the chalk bag
GAZE_LIMITS = np.array([1.15, 0.7])  # radians to the side, and up or down
RESTING_GAZE = np.array([0.0, 0.25])
PEEKING = 5.0  # radians that the head turns for each that the trunk leans out of cover
SETTLED = 0.02  # a share of a change that is made all at once
SLIGHT = 1e-3  # a share of a movement that cannot be seen


class Grasp(NamedTuple):
    """How a hand lies on something, in that thing's right, up and out."""

    knuckles: Vector  # m from the simulated tip
    bend: float = 1.3  # how strongly the hand lines up with the surface; 0 is a rigid wrist
    droop: float = 0.6  # and hangs down it
    palm: Vector = (0.0, -0.2, -1.0)  # the way that it faces
    lean: float = 0.0  # how strongly the fingers point away from the thumb's side


USUAL_GRASP = Grasp((0.0, 0.008, 0.03))
GRASPS = {
    "face": Grasp((0.0, 0.0, -0.028), 4.0),
    "rock": Grasp((0.0, 0.0, -0.004)),
    "ledge": Grasp((0.0, 0.0, -0.012), 0.6, 0.2, (0.0, -0.5, -1.0)),
    "pinch": Grasp((0.018, -0.005, 0.032), 1.6, 0.5, lean=0.55),
    "sloper": Grasp((0.0, 0.012, 0.026), 2.0, 0.8),
    "crimp": Grasp((0.0, -0.016, 0.01), 2.0),
    "edge": Grasp((0.0, -0.016, 0.022), 1.7),
}
# A limb closes a few centimetres off its hold, and is drawn on it.
SNAP = 0.07  # m, the most
MATCHING = 0.04  # m that each of two limbs on one hold keeps to its own side
BAG_NEAR = 0.3  # m from the bag, within which an idle hand behind the back is going for it
BEHIND_BACK = 0.08  # m behind the trunk's middle
DIPPED = 0.015  # m that the knuckles go into the bag
UPRIGHT_DIP = 6.0  # how strongly the hand lines up with the bag
# For each use of a foot: radians that the toe is lifted, and metres that the shoe is moved along
# the hold's axes, so that the right part of it touches.
FOOTINGS = {
    "edge": np.array([0.0, 0.0, 0.018, 0.0]),
    "rock": np.array([0.0, 0.0, 0.0, -0.015]),
    "ground": np.zeros(4),
    "face": np.array([0.35, 0.0, -0.03, -0.028]),
    "heel": np.array([-0.25, 0.0, 0.015, 0.0]),
    "toe": np.array([0.35, 0.0, -0.02, 0.0]),
}
# Radians: the middle fingers' two joints; the outer fingers'; the thumb, out from the hand and
# in toward the palm.
RELAXED = np.array([0.35, 0.6, 0.3, 0.5, 0.45, 0.45])
OPEN = np.array([0.05, 0.25, 0, 0.15, 0.8, 0.3])
LOOSE_FIST = np.array([0.8, 1.1, 0.8, 1.1, 0.15, 0.7])
FLAT = np.array([0.15, 0.2, 0.15, 0.2, 0.6, 0.1])
CURLS = {
    "jug": np.array([0.85, 1.3, 0.85, 1.3, 0.6, 0.45]),
    "edge": np.array([0.45, 1.3, 0.45, 1.25, 0.6, 0.3]),  # a half crimp
    "crimp": np.array([0.25, 1.75, 0.25, 1.7, 0.0, 0.3]),  # closed, with the thumb alongside
    "sloper": np.array([0.5, 0.5, 0.45, 0.45, 0.85, 0.25]),
    "pinch": np.array([0.95, 0.6, 0.95, 0.6, 0.55, 0.85]),
    "pocket": np.array([0.8, 1.0, 1.7, 1.6, 0.3, 0.7]),  # two fingers in, and the rest tucked away
    "face": np.array([0.0, 0.08, 0.0, 0.08, 0.9, 0.0]),
    "ledge": np.array([1.1, 0.35, 1.1, 0.35, 0.5, 0.4]),
}
USUAL_CURL = np.array([0.8, 1.05, 0.8, 1.05, 0.5, 0.5])
TOE = reference_body().places["left_foot_tip"].offset  # m, in a shoe's frame
HAIR_SECONDS = 0.12  # time constant of the ponytail's swing
HAIR_DRAG = 0.14  # of its weight, for each m/s of air
PEELING = 0.6  # of its curl, that a hand has lost when it slips

_SIDES = ("left", "right")
_HINGES, _UPPERS, _LOWERS = (
    np.array([BONE[f"{side}_{part}"] for part in parts for side in _SIDES])
    for parts in (("elbow", "knee"), ("upper_arm", "thigh"), ("forearm", "shank"))
)
_ARMS = [[BONE[f"{side}_{part}"] for part in ("upper_arm", "forearm", "hand")] for side in _SIDES]
_DIGITS = [slice(BONE[f"{side}_fingers"], BONE[f"{side}_thumb"] + 1) for side in _SIDES]
_LEGS = np.array(
    [[BONE[f"{side}_{part}"] for part in ("thigh", "shank", "foot", "foot")] for side in _SIDES]
)
_SHOES = _LEGS[:, 2]
_NAMES = (*SEGMENTS, "chest")
_SIMULATED = np.array([BONE[name] for name in _NAMES])  # the bones that follow a frame's segments
_JOINTED = np.arange(len(_NAMES))
_ONE_PIECE = np.array([*range(len(SEGMENTS)), BONE["trunk"]])
# The axis along which each segment is stretched. The arms are fitted to their joints instead.
_LENGTHWISE = np.array([(0, 1, 0) if name.endswith("foot") else (0, 0, 1) for name in _NAMES])
_LENGTHWISE[[arm[part] for arm in _ARMS for part in (0, 1)]] = 0


class Poser:
    """Poses the skeleton frame after frame, easing the fingers, the wrists and the gaze."""

    def __init__(self, wall: Wall) -> None:
        self._wall = wall
        self._grips = [0.0] * 4  # 0 free, 1 on a hold
        self._hold_axes = [np.eye(3)] * 4  # of the last hold that each limb had
        self._kinds = [""] * 4  # and its kind
        self._felt_at = np.full((4, 3), math.inf)  # where each limb's axes on rock were found
        self._curls = np.array([RELAXED, RELAXED])
        self._footings = np.zeros((2, 4))
        self._dips = [0.0, 0.0]  # 1 in the chalk bag
        self._gaze = RESTING_GAZE.copy()
        self._snaps = np.zeros((4, 3))  # m along each hold's axes, from the limb's tip
        self._doings: list[tuple[object, ...]] = [()] * 4
        self._unsettled = [1.0] * 4  # the share of each limb's last change that is still to come
        self._digits = np.zeros((2, 5, 3, 4))
        self._toes, self._steps = (
            np.zeros((2, 3, 3)),
            np.zeros((2, 3)),
        )  # of each shoe: turn and move
        self._hair = UP.copy()  # from its end to its tie

    def bones(self, frame: Frame, seconds: float = math.inf) -> Array:
        """Each bone's (3, 4) matrix into the world, this long after the previous call."""
        bones = np.empty((len(BONES), 3, 4))
        turns = bones[:, :, :3]
        places = bones[:, :, 3]
        # The chest follows the named segments, if the trunk has one apart.
        segments = _JOINTED if len(frame.segment_positions) > len(SEGMENTS) else _ONE_PIECE
        turns[_SIMULATED] = frame.segment_rotations[segments]
        places[_SIMULATED] = frame.segment_positions[segments]
        closing = easing(seconds, GRIP_SECONDS)
        for limb in range(len(frame.holds)):
            self._settle(frame, limb, seconds, closing)
        for hand in HANDS:
            self._pose_arm(frame, hand, turns, places, seconds)
        self._pose_legs(frame, turns, places)
        lowers = bones.take(_LOWERS, axis=0)
        halfway = turns.take(_UPPERS, axis=0) + lowers[:, :, :3]
        lowers[:, :, :3] = halfway / np.sqrt((halfway**2).sum(1, keepdims=True) + 1e-12)
        bones[_HINGES] = lowers
        self._gaze += easing(seconds, GAZE_SECONDS) * (_wanted_gaze(frame) - self._gaze)
        turns[BONE["head"]] @= about_z(self._gaze[0]) @ about_x(self._gaze[1])
        self._pose_hair(frame, turns, places, seconds)
        turns *= frame.scale
        stretches = frame.segment_stretches[segments, None]
        turns[_SIMULATED] *= (1 + _LENGTHWISE * (stretches - 1))[:, None]
        return bones

    def _settle(self, frame: Frame, limb: int, seconds: float, closing: float) -> None:
        """Ease a hand or a foot toward how it should lie, unless it has long been there."""
        name = frame.holds[limb]
        kind = frame.hold_kinds[limb]
        side = limb % 2
        partner = frame.holds[limb ^ 1] == name and frame.hold_kinds[limb ^ 1] == kind
        idle = frame.aims[limb] is None
        slipping = float(frame.slipping[limb])
        doing = name, kind, partner, frame.hooks[limb], idle, slipping, frame.state
        fresh = doing != self._doings[limb] or math.isinf(seconds)
        if name and kind and (fresh or self._wall.moves or kind not in HOLD_KINDS):
            self._hold_axes[limb] = self._axes(frame, limb, name, kind)
            self._kinds[limb] = kind
        if fresh:
            self._doings[limb] = doing
            self._unsettled[limb] = 1.0
        if self._unsettled[limb] < SETTLED:
            return
        self._unsettled[limb] *= 1 - closing
        closing = 1.0 if self._unsettled[limb] < SETTLED else closing
        self._grips[limb] += closing * ((name is not None) - self._grips[limb])
        self._snaps[limb] += closing * (self._wanted_snap(frame, limb) - self._snaps[limb])
        if limb in HANDS:
            self._curls[side] += closing * (_wanted_curl(frame, limb) - self._curls[side])
            self._digits[side] = _digits(self._curls[side], side, frame.scale)
        else:
            footing = self._footings[side]
            footing += closing * (_wanted_footing(frame, limb) - footing)
            self._toes[side] = about_x(footing[0])
            self._steps[side] = footing[1:] + self._snaps[limb]

    def _wanted_snap(self, frame: Frame, limb: int) -> Array | float:
        name = frame.holds[limb]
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
        return np.asarray(self._hold_axes[limb] @ way * (SNAP / max(length(way), SNAP)))

    def _pose_legs(self, frame: Frame, turns: Array, places: Array) -> None:
        """Set each shoe on its hold, part the legs, and fit the bones to what has moved."""
        before = places[_LEGS]
        joints = before.copy()
        turns[_SHOES] = shoes = turns[_SHOES] @ self._toes
        for side, foot in enumerate(FEET):
            joints[side, 2:] += self._steps[side] @ self._hold_axes[foot]
        joints[:, 3] += shoes @ TOE * frame.scale
        fixed = [bool(frame.holds[foot]) for foot in FEET]
        leg_overlap.part(joints, frame.scale, [False, False] if all(fixed) else fixed)
        # Each bone is sheared to reach its new end, which for so small a move looks like turning.
        spans = joints[:, :2] - joints[:, 1:3]
        bones = _LEGS[:, :2]
        were = before[:, :2] - before[:, 1:3]
        turns[bones, :, 2] = spans / np.sqrt((were**2).sum(2, keepdims=True))
        places[_LEGS[:, :3]] = joints[:, :3]

    def _pose_hair(self, frame: Frame, turns: Array, places: Array, seconds: float) -> None:
        """Let the ponytail hang and stream in the air, but never through the head."""
        head = turns[BONE["head"]]
        tail = BONE["ponytail"]
        wanted = UP + HAIR_DRAG * (frame.com_velocity - frame.wind)
        self._hair += easing(seconds, HAIR_SECONDS) * (wanted - self._hair)
        ahead = head[:, 1]
        turns[tail] = basis(unit(self._hair + max(0.2 - self._hair @ ahead, 0.0) * ahead), ahead)
        places[tail] = places[BONE["head"]] + head @ HAIR_TIE * frame.scale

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
        if math.dist(tip, self._felt_at[limb]) < FINGER and self._kinds[limb] == "rock":
            return self._hold_axes[limb]  # feeling the rock is too slow for every frame
        self._felt_at[limb] = tip
        rock = next(rock for rock in self._wall.rocks if rock.id == name)
        if (site := on_rock(rock, tip, limb in FEET)) is None:
            return frame.face
        _, up, out = site.axes
        return basis(out, site.bearings[0].normal + up / 4).T

    def _pose_arm(
        self, frame: Frame, hand: int, turns: Array, places: Array, seconds: float
    ) -> None:
        """Lay the palm toward the wall with the knuckles at the tip, and curl the fingers."""
        upper, forearm, palm = _ARMS[hand]
        grip = self._grips[hand]
        axes = self._hold_axes[hand]
        trunk = turns[BONE["trunk"]]
        kind = self._kinds[hand]
        scale = frame.scale
        outer = 2 * hand - 1
        knuckles = frame.tips[hand]
        elbow = places[forearm].copy()
        back = turns[forearm, :, 2]  # from the knuckles toward the elbow
        # A free palm faces forward when raised, down when level, and the thigh when hanging.
        hanging = max(float(back @ trunk[:, 2]), 0.0)
        dip, to_bag = self._dip(frame, hand, seconds)
        flick = shake_out(frame, hand) * (1 - grip) * (1 - dip)
        loose = 0.0 if grip > 1 - SLIGHT else 1 - grip
        facing = np.zeros(3)
        if loose:
            free = (1 - 2 * hand) * (0.2 + 2 * hanging), 1 - hanging + 2 * flick, -0.6
            facing = trunk @ free * loose
        if grip > SLIGHT:
            (aside, up, out), bend, droop, toward, lean = GRASPS.get(kind, USUAL_GRASP)
            lined_up = outer * lean * bend, droop * bend, float(back @ axes[2]) * bend
            moves = np.array([(outer * aside, up, out), lined_up, toward]) @ axes * grip
            knuckles = knuckles + moves[0] + self._snaps[hand] @ axes
            facing = facing + moves[2]
            back = back * (1 + grip * bend) - moves[1]
        if dip or flick:
            knuckles = knuckles + dip * to_bag + flick * PALM * trunk[:, 0]
            elbow += dip * to_bag / 2
            back = back + UPRIGHT_DIP * dip * trunk[:, 2] - flick * trunk[:, 0]
        if (shaking := tremor(frame, hand)) is not None:
            elbow += shaking @ axes
        back = unit(back)
        turn = basis(back, facing)
        wrist = knuckles + back * (PALM * scale * frame.segment_stretches[palm])
        _span(turns[upper], places[upper] - elbow, UPPER_ARM * scale)
        _span(turns[forearm], elbow - wrist, FOREARM * scale)
        places[forearm] = elbow
        turns[palm] = turn
        places[palm] = wrist
        digits = _digits(self._curls[hand] * (1 - dip), hand, scale) if dip else self._digits[hand]
        placed = turn @ digits
        turns[_DIGITS[hand]] = placed[:, :, :3]
        places[_DIGITS[hand]] = placed[:, :, 3] + knuckles

    def _dip(self, frame: Frame, hand: int, seconds: float) -> tuple[float, Array]:
        """How far a hand is into the chalk bag, and the way there from its simulated place."""
        idle = frame.holds[hand] is None and frame.aims[hand] is None and frame.state == "climb"
        if not idle and self._dips[hand] < SLIGHT:
            return 0.0, np.zeros(3)
        turn = frame.segment_rotations[BONE["trunk"]]
        tip = (frame.tips[hand] - frame.segment_positions[BONE["trunk"]]) @ turn / frame.scale
        way = BAG_MOUTH - DIPPED * UP - tip
        going = idle and tip[1] < -BEHIND_BACK and length(way) < BAG_NEAR
        self._dips[hand] += easing(seconds, DIP_SECONDS) * (going - self._dips[hand])
        return self._dips[hand], turn @ way * frame.scale


def _span(turn: Array, to_joint: Array, modelled: float) -> None:
    """Aim and stretch a bone in place, so that it spans from its joint to its far end."""
    turn[:] = basis(unit(to_joint), turn[:, 1])
    turn[:, 2] = to_joint / modelled


def _digits(curl: Array, hand: int, scale: float) -> Array:
    """The (3, 4) matrices from the palm's knuckles to each of a hand's five other bones."""
    *fingers, splay, press = curl.tolist()
    rows: list[float] = []
    for first, second in (fingers[:2], fingers[2:]):
        y = z = 0.0
        for angle in (first, first + second):
            cos, sin = math.cos(angle), math.sin(angle)
            rows += 1.0, 0.0, 0.0, 0.0, 0.0, cos, -sin, y, 0.0, sin, cos, z
            y, z = sin * FINGER * scale, -cos * FINGER * scale
    outer = 2 * hand - 1
    x, y, z = (THUMB_ROOT * scale).tolist()
    cos = math.cos(press)
    sin = math.sin(press)
    c = math.cos(splay)
    s = outer * math.sin(splay)
    rows += c, -s * sin, -s * cos, outer * x, 0.0, cos, -sin, y
    rows += s, c * sin, c * cos, z + PALM * scale
    return np.array(rows).reshape(5, 3, 4)


def _wanted_curl(frame: Frame, hand: int) -> Array:
    if (kind := frame.hold_kinds[hand]) is not None:
        return np.asarray(CURLS.get(kind, USUAL_CURL) * (1 - PEELING * frame.slipping[hand]))
    if frame.state in CARRIED and frame.aims[hand] is None:
        return FLAT if frame.state in ("wall_cling", "wall_climb") else LOOSE_FIST
    return RELAXED if frame.aims[hand] is None else OPEN


def _wanted_footing(frame: Frame, foot: int) -> Array:
    if (kind := frame.hold_kinds[foot]) is None:
        return np.zeros(4)
    return FOOTINGS.get(frame.hooks[foot] or kind, FOOTINGS["edge"])


def _wanted_gaze(frame: Frame) -> Array:
    """The head's turn and nod toward whatever is being reached for, hands first."""
    aim = next((aim for aim in frame.aims if aim is not None), None)
    if aim is None:
        return _gaze_on_foot(frame) if frame.state in CARRIED else RESTING_GAZE
    head = BONE["head"]
    eyes = frame.segment_positions[head] + 0.1 * UP
    x, y, z = (aim - eyes) @ frame.segment_rotations[head]
    wanted = np.array([math.atan2(-x, abs(y)), math.atan2(z, math.hypot(x, y))])
    return wanted.clip(-GAZE_LIMITS, GAZE_LIMITS)


def _gaze_on_foot(frame: Frame) -> Array:
    """Level however the trunk stoops, and toward the view. In cover that is over a shoulder."""
    (_, _, lean), _, (_, ahead, _) = (
        about_z(-math.radians(frame.heading)) @ frame.segment_rotations[BONE["head"]]
    ).tolist()
    aside = math.sin(math.radians(frame.look[0] - frame.heading))
    if frame.state == "cover":
        aside = -PEEKING * lean
    wanted: Array = np.array([aside, -math.asin(min(max(ahead, -1), 1))])
    return wanted.clip(-GAZE_LIMITS, GAZE_LIMITS)
