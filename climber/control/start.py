"""Finds a natural stance on a route's start holds."""

import copy

import numpy as np

from climber.algebra import quaternion
from climber.body.anchors import Anchors, seat
from climber.body.skeleton import Skeleton
from climber.control.habits import CLIMBING
from climber.control.motion import ANCHORED, HANGING
from climber.control.stance import Stance, turn_between
from climber.errors import InputError
from climber.terms import FEET, HANDS, LIMBS
from climber.wall.model import Wall
from climber.wall.solids import Boxes, surfaces_near

# Lengths are in metres for the URDF's body, and scale with it.
TRUNK_OUT = 0.36  # from the face to the trunk's centre
BELOW_HANDS = 0.5  # where the trunk's centre would be, going by the hands alone
ABOVE_FEET = 0.95  # and by the feet alone
TRAVEL_UP = 0.25  # m left above the start where the holds allow
TRAVEL_DOWN = 0.2  # m left below it, if that is still possible
NEAR_ENOUGH = 0.005  # m from a tip to its hold
SEARCH_STEPS = 120


def starting_stance(wall: Wall, skeleton: Skeleton, solids: Boxes) -> tuple[Stance, Anchors]:
    anchors = Anchors()
    for limb, name in enumerate(LIMBS):
        if name in wall.route.start:
            hold = wall.holds[wall.route.start[name]]
            point = seat(hold, limb, anchors.points[anchors.held], skeleton.scale)
            anchors.attach(limb, hold, point, skeleton.mass)
    tries = []
    for out, up in ((0, 0), (0.2, 0), (0.1, -0.3), (0.1, 0.3), (0.4, 0)):
        stance = _search(skeleton, solids, anchors, out, up)
        misses = np.linalg.norm(anchors.points - stance.body.tips, axis=1) * anchors.held
        if misses.max() < NEAR_ENOUGH and _is_clear(stance, skeleton, solids):
            _leave_travel(stance)
            return stance, anchors
        tries.append(misses)
    misses = min(tries, key=np.sum)
    place = f"{wall.source or wall.name}: route.start"
    body = f"a climber {skeleton.height:g} m tall"
    if misses.max() < NEAR_ENOUGH:
        raise InputError(f"{place}: the start is out of reach: there is no room there for {body}")
    limb = int(misses.argmax())
    raise InputError(
        f"{place}: the start is out of reach: {body} cannot get the {LIMBS[limb]} to "
        f"{anchors.holds[limb]!r} with the other limbs on ({misses.sum():.2f} m short in all)"
    )


def _search(skeleton: Skeleton, solids: Boxes, anchors: Anchors, out: float, up: float) -> Stance:
    stance, scale = Stance(skeleton, solids), skeleton.scale
    stance.face_holds(anchors)
    guesses = [
        anchors.points[held].mean(axis=0) + rise * scale * stance.face[1]
        for limbs, rise in ((HANDS, -BELOW_HANDS), (FEET, ABOVE_FEET))
        if (held := [limb for limb in limbs if anchors.held[limb]])
    ]
    home = np.mean(guesses, axis=0) + (TRUNK_OUT * scale - 0.045) * stance.face[2]
    pose = np.concatenate(
        [home + np.array([0, up, out]) @ stance.face, quaternion(stance.square), CLIMBING]
    )
    stance.adopt(pose)
    for limb in range(4):
        stance.set_limb(limb, ANCHORED, anchors.points[limb], pose)
        if not anchors.held[limb]:
            stance.set_limb(limb, HANGING, anchors.points[limb], pose)
    weights = np.diag([1.0, 1, 1, 10, 10, 10])
    for _ in range(SEARCH_STEPS):
        move = home - stance.body.pose[:3]
        turn = turn_between(stance.body.rotations[0], stance.square)
        stance.step(0.1 * np.concatenate([move, turn]), weights)
    return stance


def _is_clear(stance: Stance, skeleton: Skeleton, solids: Boxes) -> bool:
    bones = skeleton.bones
    near = surfaces_near(solids, stance.body.shape_ends, bones.shape_radii.max())
    limbs = bones.limbs[bones.shape_links[near.points // 2]]
    inside = near.distances < bones.shape_radii[near.points // 2] - 0.01
    return not (inside & ((limbs < 0) | (stance.modes[limbs] == ANCHORED))).any()


def _leave_travel(stance: Stance) -> None:
    def travel(way: float) -> float:
        trial = copy.deepcopy(stance)
        trial.shift(np.array([0, way, 0]))
        return abs(float((trial.body.pose[:3] - stance.body.pose[:3]) @ stance.face[1]))

    rise = min(max(0.0, TRAVEL_DOWN - travel(-TRAVEL_DOWN)), travel(2 * TRAVEL_UP) - TRAVEL_UP)
    stance.shift(np.array([0, rise, 0]))
    for _ in range(SEARCH_STEPS // 2):
        stance.follow(stance.body)
