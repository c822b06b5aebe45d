"""The four targets, kept as the keyjoints of an imagined body on the same holds.

That body has the real one's joints and shapes but no weight. Whatever the player asks, it moves
only as a body can, so the targets are always within the limbs' reach and clear of the wall.
"""

from typing import Any

import numpy as np

from climber.base.algebra import (
    UP,
    ZERO,
    add,
    add_scaled,
    clamp_length,
    clip,
    copy_scaled,
    cross,
    distance,
    dot,
    from_axes,
    norm,
    put_row,
    put_slice3,
    rotation_error,
    row,
    slice3,
    sub,
    unit,
    vector,
)
from climber.base.compiled import Struct, bools, entry_point, floats, ints, jitable, pointer
from climber.base.terms import TICK, Array, Flags, Indices, Vector
from climber.body.anchors import Anchors
from climber.body.dynamics import Posture, advance, locate
from climber.body.model import FIRST_HINGE, FREEDOMS, HINGES, Bones
from climber.body.ragdoll import Ragdoll
from climber.control.targets.rest_poses import (
    CLIMBING,
    HINGES_OF,
    LIMB_OF_HINGE,
    RESTING,
    STUBBORNNESS,
    stance_room,
)
from climber.control.whole_body.ik import (
    ANCHORED,
    HANGING,
    LEANING,
    Room,
    Wish,
    feel_rocks,
    nearest_motion,
)

SHIFT_STEP = 0.04  # m: a shift is taken in steps no longer than this
MOST_SHIFT_STEPS = 60
AIM_STEP = 0.2  # m a tick, well ahead of the real limb
LEAN_STEP = 1.4 * TICK  # m a tick
HABIT_RATE = 0.2  # the share of a limb's way to its usual shape that one tick takes
HABIT_WEIGHT = 2e-4
SETTLING_TICKS = 20  # for which the limbs go on finding their shape after a change
MANTLING = 0.2  # m from the hands up to the shoulders
SLAB_UPRIGHTNESS = 0.4  # on a slab the trunk stands this much nearer to upright than the face
# How much a shift minds missing to the right, up and out, and turning the trunk.
SHIFT_WEIGHTS = (1.0, 1.0, 3.0, 30.0)
FIRM = (100.0, 100.0, 100.0, 100.0)  # and a trunk that is kept still
BEND_WEIGHT = 100.0
FACING_WEIGHTS = (2.0, 2.0, 1.0, 1.0)  # each limb's say in which way the wall faces

_SAVED: tuple[str, ...] = ("face", "square", "modes", "goals", "hooked", "tried", "detours")
_SAVED += ("stuck", "settling", "steered")


def turn_between(present: Array, wanted: Array) -> Array:
    """About the turn, as axis times angle, from one rotation matrix to another."""
    return np.array(rotation_error(present, wanted))


def at_most(step: Array, most: float) -> Array:
    return np.array(clamp_length(vector(step), most))


class Stance(Struct):
    bones: Bones = pointer(Bones)
    body: Posture = pointer(Posture)
    face: Array = floats(3, 3)  # rows: right, up and out
    square: Array = floats(3, 3)  # the trunk's rotation when it is square to the face
    modes: Indices = ints(4)
    goals: Array = floats(4, 3)  # where each tip is anchored or aimed
    hooked: Flags = bools(4)
    tried: Array = floats(4, 3)  # the aim for which each limb last tried a new shape
    detours: Indices = ints(4)  # ticks left for which each real limb backs off
    stuck: Indices = ints(4)  # ticks for which each has stood short of its aim
    settling: int = ints()
    steered: bool = bools()  # by a move that has its own course for the trunk

    # For the movement in hand.
    room: Room = pointer(Room)
    wish: Wish = pointer(Wish)
    leaning: Flags = bools(4)  # the limbs that pull the trunk after them
    bending: Flags = bools(HINGES)  # the hinges whose wish is given
    shortfalls_before: Array = floats(4)
    shift_goal: Array = floats(3)
    shift_rotation: Array = floats(3, 3)

    def __init__(self, ragdoll: Ragdoll) -> None:
        self.skeleton, self.bones, self.solids = ragdoll.skeleton, ragdoll.bones, ragdoll.solids
        self.room = stance_room(ragdoll.skeleton)
        self.wish.bones, self.wish.body, self.wish.solids = self.bones, self.body, self.solids
        self.face = self.square = np.eye(3)
        self.modes[:], self.tried[:], self.wish.tip_weights[:] = HANGING, np.inf, 1.0

    def save(self) -> dict[str, Any]:
        """All that changes, for a snapshot to copy."""
        return {"pose": self.body.pose} | {name: getattr(self, name) for name in _SAVED}

    def load(self, saved: dict[str, Any]) -> None:
        for name in _SAVED:
            setattr(self, name, saved[name])
        self.body.pose[:] = saved["pose"]
        locate(self.bones, self.body)

    @property
    def targets(self) -> Array:
        return self.body.keyjoints

    @property
    def hanging(self) -> bool:
        return is_hanging(self)

    def shortfalls(self) -> Array:
        """Metres from each tip to its goal."""
        return np.asarray(np.sqrt(((self.goals - self.body.tips) ** 2).sum(axis=1)))

    def adopt(self, pose: Array, limbs: Flags | None = None) -> None:
        """Take on a pose: that of the trunk, and of all the limbs or some."""
        self.body.pose[:7] = pose[:7]
        np.copyto(self.body.pose[7:], pose[7:], where=limbs is None or limbs[LIMB_OF_HINGE])
        self.refit()

    def refit(self) -> None:
        """Come back inside the stance's own ranges after a change from outside."""
        _refit(self)

    def set_limb(self, limb: int, mode: int, goal: Array, pose: Array) -> None:
        """Tell it what a limb is doing. One that stops hanging starts from the real one's shape."""
        self.goals[limb] = goal
        if mode != self.modes[limb]:
            own = HINGES_OF[limb]
            if mode == HANGING:
                self.body.pose[7:][own] = RESTING[own]
            elif self.modes[limb] == HANGING:
                self.body.pose[7:][own] = pose[7:][own]
            self.modes[limb], self.tried[limb] = mode, np.inf
            self.detours[limb] = self.stuck[limb] = 0
            self.refit()

    def face_holds(self, anchors: Anchors) -> None:
        """Turn the axes of a shift to the panels that the limbs are on, the hands' above all."""
        turn_to_holds(self, anchors)

    def shift(self, by: Array) -> None:
        """Move the targets as one, as far as the limbs allow. ``by`` is in the face's axes."""
        _begin_shift(self, *by.tolist())
        for _ in range(MOST_SHIFT_STEPS):
            _wish_shift(self)
            self.move()
            if _shift_is_over(self):
                break
        self.settling = SETTLING_TICKS

    def move_limbs(self) -> None:
        """One movement of the limbs toward their goals, with the trunk kept still."""
        self.move(still=True)

    def step(
        self,
        trunk: Array,
        weights: Array,
        leaning: Flags | None = None,
        bends: dict[int, float] | None = None,
    ) -> Array:
        """Make one movement toward a wish for the trunk, and return it."""
        self.wish.trunk, self.wish.trunk_weights = trunk, weights
        if leaning is not None:
            self.leaning = leaning
        for hinge, bend in (bends or {}).items():
            self.bending[hinge], self.wish.hinges[hinge] = True, bend
        self.move()
        return self.wish.program.solution[:FREEDOMS].copy()

    def move(self, still: bool = False) -> None:
        """The same, once the wish for the trunk has been written down."""
        if self.solids.rocks:
            feel_rocks(self.wish)
        _move(self, still)


@jitable
def limbs_in(stance: Stance, mode: int) -> int:
    """How many."""
    count = 0
    for limb in range(4):
        count += stance.modes[limb] == mode
    return count


@jitable
def shortfall(stance: Stance, limb: int) -> float:
    return distance(row(stance.goals, limb), row(stance.body.tips, limb))


@entry_point
def is_hanging(stance: Stance) -> bool:
    """Under the hands with no foot on. Above them it is a mantle, and needs its balance."""
    if stance.steered or stance.modes[2] == ANCHORED or stance.modes[3] == ANCHORED:
        return False
    under = False
    for hand in range(2):
        if stance.modes[hand] == ANCHORED:
            under |= stance.body.keyjoints[hand, 2] - stance.goals[hand, 2] < MANTLING
    return under


@jitable
def wish_trunk(
    stance: Stance, move: Vector, turn: Vector, weights: tuple[float, float, float, float]
) -> None:
    """The weights are for right, up, out and turning."""
    face, matrix = stance.face, stance.wish.trunk_weights
    put_slice3(stance.wish.trunk, 0, move)
    put_slice3(stance.wish.trunk, 3, turn)
    for i in range(3):
        matrix[i, :] = matrix[3 + i, :] = 0.0
        parts = face[0, i] * weights[0], face[1, i] * weights[1], face[2, i] * weights[2]
        put_row(matrix, i, from_axes(face, parts))
        matrix[3 + i, 3 + i] = weights[3]


@entry_point
def _move(stance: Stance, still: bool) -> None:
    if still:
        wish_trunk(stance, ZERO, ZERO, FIRM)
    _wish_limbs(stance)
    nearest_motion(stance.wish, stance.room)
    advance(stance.bones, stance.body, stance.wish.program.solution)
    stance.leaning[:] = stance.bending[:] = False


@entry_point
def _refit(stance: Stance) -> None:
    pose, ranges = stance.body.pose, stance.room.ranges
    for hinge in range(HINGES):
        pose[7 + hinge] = clip(pose[7 + hinge], ranges[hinge, 0], ranges[hinge, 1])
    locate(stance.bones, stance.body)
    stance.settling = SETTLING_TICKS


@entry_point
def _begin_shift(stance: Stance, right: float, up: float, out: float) -> None:
    goal = add(slice3(stance.body.pose, 0), from_axes(stance.face, (right, up, out)))
    put_slice3(stance.shift_goal, 0, goal)
    for i in range(3):
        copy_scaled(stance.shift_rotation[i], stance.body.rotations[0, i], 1.0)


@entry_point
def _wish_shift(stance: Stance) -> None:
    step = clamp_length(sub(slice3(stance.shift_goal, 0), slice3(stance.body.pose, 0)), SHIFT_STEP)
    turn = rotation_error(stance.body.rotations[0], stance.shift_rotation)
    wish_trunk(stance, step, turn, SHIFT_WEIGHTS)


@entry_point
def _shift_is_over(stance: Stance) -> bool:
    """Having arrived, or being blocked."""
    step, moved = slice3(stance.wish.trunk, 0), slice3(stance.wish.program.solution, 0)
    left = distance(slice3(stance.shift_goal, 0), slice3(stance.body.pose, 0))
    return left < 1e-4 or dot(moved, step) < 0.05 * dot(step, step)


@jitable
def _wish_limbs(stance: Stance) -> None:
    wish, body, trunk_pull = stance.wish, stance.body, 0.0
    for i in range(6):
        trunk_pull = max(trunk_pull, abs(wish.trunk[i]))
    for limb in range(4):
        wish.modes[limb] = mode = LEANING if stance.leaning[limb] else stance.modes[limb]
        way = sub(row(stance.goals, limb), row(body.tips, limb))
        put_row(wish.tips, limb, clamp_length(way, LEAN_STEP if mode == LEANING else AIM_STEP))
        # Damping in step with the pull keeps a limb from trembling at full stretch.
        damping = 0.4 * norm(row(wish.tips, limb)) + 0.03 * trunk_pull + 2e-5
        for hinge in range(FIRST_HINGE[limb], FIRST_HINGE[limb + 1]):
            habit = HABIT_WEIGHT * STUBBORNNESS[hinge]
            wish.hinge_weights[hinge] = BEND_WEIGHT if stance.bending[hinge] else habit + damping
            if not stance.bending[hinge]:
                turn = HABIT_RATE * (CLIMBING[hinge] - body.pose[7 + hinge]) * (mode != HANGING)
                wish.hinges[hinge] = turn * habit / (habit + damping)


@entry_point
def turn_to_holds(stance: Stance, anchors: Anchors) -> None:
    up, out = ZERO, ZERO
    for limb in range(4):
        weight = FACING_WEIGHTS[limb] * anchors.on_wall[limb]
        up = add_scaled(up, row(anchors.faces[limb], 1), weight)
        out = add_scaled(out, row(anchors.faces[limb], 2), weight)
    if norm(cross(up, out)) <= 0.1:  # between two walls that face each other
        return
    right, out = unit(cross(up, out)), unit(out)
    up = cross(out, right)
    spine = add_scaled(up, sub(UP, up), SLAB_UPRIGHTNESS * (out[2] > 0))
    spine = unit(add_scaled(spine, right, -dot(spine, right)))
    ahead = cross(spine, right)
    put_row(stance.face, 0, right)
    put_row(stance.face, 1, up)
    put_row(stance.face, 2, out)
    for i in range(3):
        put_row(stance.square, i, (right[i], ahead[i], spine[i]))
