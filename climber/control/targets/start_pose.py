"""Puts the climber in a natural stance on a route's start."""

import copy
import itertools
from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from climber.base.algebra import quaternion
from climber.base.errors import InputError
from climber.base.terms import FEET, HANDS, LIMBS, Array
from climber.body.anchors import Anchors, seat, weigh
from climber.body.collision_shapes import Spheres
from climber.body.dynamics import totals
from climber.body.grip import Grip
from climber.body.model import FREEDOMS
from climber.body.ragdoll import Ragdoll
from climber.control.controller import Controller, Tuning
from climber.control.limbs.actions import Limbs
from climber.control.limbs.footless import LOWEST_HIP, lifted_foot
from climber.control.moving_frame import Ride
from climber.control.targets.balance import BORNE, unborne
from climber.control.targets.rest_poses import CLIMBING
from climber.control.targets.target_pose import Stance, turn_between
from climber.control.targets.update import follow
from climber.control.whole_body.ik import AIMED, ANCHORED, HANGING
from climber.wall.contact_site import ContactSite
from climber.wall.model import GRIP_STANDOFF, Wall

# Lengths are in metres for the URDF's body, and scale with it.
TRUNK_OUT = 0.36  # from the face to the trunk's centre
BELOW_HANDS = 0.5  # where the trunk's centre would be, going by the hands alone
ABOVE_FEET = 0.95  # and by the feet alone
TRAVEL_UP = 0.25  # m left above the start where the holds allow
TRAVEL_DOWN = 0.2  # m left below it, if that is still possible
NEAR_ENOUGH = 0.005  # m from a tip to its hold
FIRST_GUESSES = ((0, 0), (0, 0.2), (-0.3, 0.1), (0.3, 0.1), (0, 0.4))  # m up and out
BALANCING_SHIFTS = tuple(
    itertools.product((0, -0.15, 0.15, -0.3, 0.3), (0, 0.15, 0.3, -0.15), (0, -0.12, -0.3))
)
TUCKS = ((0, 0), (0.5, 0.2), (0.2, 0.6))  # m aside and out, that a free limb is moved
RAISE = 0.12  # m
RAISES = 6
SHALLOW = 0.025  # m inside a solid, from which the engine pushes a limb out as the body settles
GRIP_TRUSTED = 0.65
SEARCH_STEPS = 120
LIFTING_STEPS = 6
SETTLING_TICKS = 45
HANGING_SETTLING_TICKS = 240  # a hanging panel and its climber take longer to find their rest


def take_start(
    wall: Wall,
    start: Mapping[int, ContactSite | None],
    ragdoll: Ragdoll,
    stance: Stance,
    limbs: Limbs,
) -> None:
    place, anchors = f"{wall.source or wall.name}: route.start", Anchors()
    for limb, site in sorted(start.items()):
        if site is None:
            raise InputError(f"{place}: there is nothing within 8 cm of the {LIMBS[limb]}'s point")
        point = seat(site, limb, [*anchors.points[anchors.held]], ragdoll.skeleton.scale)
        grip = limbs.grip_on(limb, site)
        anchors.attach(limb, replace(site, point=point), grip, ragdoll.weight)
    tries = []
    for up, out in FIRST_GUESSES:
        _search(stance, anchors, up, out)
        misses = stance.shortfalls() * anchors.held
        if misses.max() < NEAR_ENOUGH and _is_clear(stance):
            if wall.route.footless and stance.hanging:
                ragdoll.place(_off_the_ground(stance), np.zeros(FREEDOMS), anchors)
                return
            _leave_travel(stance)
            _find_balance(stance, anchors, ragdoll.weight)
            ragdoll.place(_first_pose(stance), np.zeros(FREEDOMS), anchors)
            return
        tries.append(misses)
    misses = min(tries, key=np.sum)
    limb, body = int(misses.argmax()), f"a climber {ragdoll.skeleton.height:g} m tall"
    if misses[limb] < NEAR_ENOUGH:
        raise InputError(f"{place}: the start is out of reach: there is no room there for {body}")
    raise InputError(
        f"{place}: the start is out of reach: {body} cannot get the {LIMBS[limb]} to "
        f"{anchors.holds[limb]!r} with the other limbs on ({misses.sum():.2f} m short in all)"
    )


def settle(ragdoll: Ragdoll, controller: Controller, tuning: Tuning) -> None:
    """Let the body take its weight before time starts. Nothing slips or tires yet."""
    anchors, structures = ragdoll.anchors, ragdoll.structures
    swings = any(not mover.driven for mover in structures.movers)
    for _ in range(HANGING_SETTLING_TICKS if swings else SETTLING_TICKS):
        controller.climb(tuning, np.zeros(3), np.zeros(FREEDOMS))
        weigh(anchors, ragdoll.readings)
    anchors.slipping[:] = ragdoll.readings.work[:] = 0
    structures.started = True


def _search(stance: Stance, anchors: Anchors, up: float, out: float) -> None:
    scale = stance.skeleton.scale
    stance.face_holds(anchors)
    guesses = [
        anchors.points[held].mean(axis=0) + rise * scale * stance.face[1]
        for limbs, rise in ((HANDS, -BELOW_HANDS), (FEET, ABOVE_FEET))
        if (held := [limb for limb in limbs if anchors.held[limb]])
    ]
    home = np.mean(guesses, axis=0) + (TRUNK_OUT * scale - GRIP_STANDOFF) * stance.face[2]
    place = home + np.array([0, up, out]) @ stance.face
    pose = np.concatenate([place, quaternion(stance.square), CLIMBING])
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


def _is_clear(stance: Stance) -> bool:
    """Whether the trunk and the anchored limbs are outside every solid."""
    spheres = Spheres(stance.bones)
    limbs = stance.bones.limbs[spheres.links]
    allowed = np.where(spheres.at_ends(), 2 * NEAR_ENOUGH, SHALLOW)
    inside = spheres.depths(stance.body, stance.solids) > allowed
    return not (inside & ((limbs < 0) | (stance.modes[limbs] == ANCHORED))).any()


def _leave_travel(stance: Stance) -> None:
    def travel(way: float) -> float:
        saved, start = copy.deepcopy(stance.save()), stance.body.pose[:3].copy()
        stance.shift(np.array([0, way, 0]))
        moved = abs(float((stance.body.pose[:3] - start) @ stance.face[1]))
        stance.load(saved)
        return moved

    if stance.hanging:  # on straight arms
        stance.shift(np.array([0, 0, -1.0]) @ stance.face.T)
    else:
        rise = min(max(0.0, TRAVEL_DOWN - travel(-TRAVEL_DOWN)), travel(2 * TRAVEL_UP) - TRAVEL_UP)
        stance.shift(np.array([0, rise, 0]))


def _find_balance(stance: Stance, anchors: Anchors, weight: float) -> None:
    """Where the holds cannot bear the usual stance, take the nearest one that they can."""
    held = np.flatnonzero(anchors.held)
    grips = [
        Grip(anchors.directions[i], anchors.limits[i] / weight, 0.0, anchors.best[i]) for i in held
    ]
    usual, results = copy.deepcopy(stance.save()), []
    for shift in [(0, 0, 0)] if stance.hanging else sorted(BALANCING_SHIFTS, key=np.linalg.norm):
        stance.load(copy.deepcopy(usual))
        stance.shift(np.array(shift) * stance.skeleton.scale)
        centre = np.array(totals(stance.bones, stance.body)[0])
        results.append((unborne(centre, anchors.points[held], grips, GRIP_TRUSTED), shift))
        if results[-1][0] < BORNE:
            break
    stance.load(usual)
    stance.shift(np.array(min(results, key=lambda result: result[0])[1]) * stance.skeleton.scale)
    still = Ride()
    for _ in range(SEARCH_STEPS):
        follow(stance, stance.body, still)


def _off_the_ground(stance: Stance) -> Array:
    """The pose of a hang on arms as straight as the ground allows, with the feet lifted clear."""
    scale, still = stance.skeleton.scale, Ride()
    for _ in range(LIFTING_STEPS):
        room = stance.body.keyjoints[list(FEET), 2].min() - LOWEST_HIP * scale
        stance.shift(np.array([0, 0, -min(room, 1.0)]) @ stance.face.T)
        for foot in FEET:
            if stance.modes[foot] == AIMED or stance.body.tips[foot, 2] < 0.1:
                place = lifted_foot(stance.body.keyjoints[foot], stance.face, foot, scale)
                stance.set_limb(foot, AIMED, place, stance.body.pose)
        for _ in range(SEARCH_STEPS // 4):
            follow(stance, stance.body, still)
    return stance.body.pose.copy()


def _first_pose(stance: Stance) -> Array:
    """The stance's pose, with its free limbs drawn out of the ground and the wall.

    Under low holds there may be no room for the legs. Then they are spread, or the body is raised.
    """
    tries = []
    for _ in range(RAISES):
        for tuck in TUCKS:
            tries.append(_tucked(stance, *tuck))
            if tries[-1][0] < SHALLOW:
                return tries[-1][1]
        stance.shift(np.array([0, 0, RAISE]) @ stance.face.T)
    return min(tries, key=lambda each: each[0])[1]


def _tucked(stance: Stance, aside: float, out: float) -> tuple[float, Array]:
    """The metres by which a pose with the free limbs drawn in is inside a solid, and that pose."""
    saved, free = copy.deepcopy(stance.save()), np.flatnonzero(stance.modes == HANGING).tolist()
    # Away from the wall first, as a leg that comes up from under a panel is caught beneath it.
    for lowest in (-np.inf, 0.05) if aside or out else (0.05,):
        for limb in free:
            away = np.array([aside if limb % 2 else -aside, 0, out]) @ stance.face
            tip = stance.body.tips[limb] + away * (lowest < 0)
            tip[2] = max(tip[2], lowest)
            stance.set_limb(limb, AIMED, tip, stance.body.pose)
        for _ in range(SEARCH_STEPS // 4):
            stance.move_limbs()
    depth = float(Spheres(stance.bones).depths(stance.body, stance.solids).max())
    pose = stance.body.pose.copy()
    stance.load(saved)
    return depth, pose
