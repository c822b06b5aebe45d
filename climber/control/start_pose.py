"""Puts the climber in a natural stance on a route's start."""

import itertools
from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from climber.base.errors import InputError
from climber.base.terms import FEET, GRAVITY, HANDS, LIMBS, Array
from climber.base.vectors import UP, crossed, quaternion, unit, vector
from climber.body.anchors import Anchors, seat, update_loads
from climber.body.collision_shapes import Spheres
from climber.body.dynamics import totals
from climber.body.grip import Grip
from climber.body.ragdoll import Ragdoll
from climber.body.seating import hand_seating
from climber.control.balance import BALANCED, unbalanced_load
from climber.control.controller import Controller, Tuning
from climber.control.limbs.actions import TUCKS_FEET, Limbs
from climber.control.limbs.lifted_feet import TOE_ROOM, lifted_foot
from climber.control.targets.hanging import LOWEST_HIP, hip_height
from climber.control.targets.ik_seeds import wall_intrusion
from climber.control.targets.ik_step import move_limbs, move_root
from climber.control.targets.posture import straighten_arms
from climber.control.targets.shifting import shift_targets
from climber.control.targets.target_pose import TargetPose, turn_between
from climber.control.targets.update import update_target_pose
from climber.control.whole_body.ik import AIMED, ANCHORED, HANGING
from climber.control.whole_body.moving_frame import MovingFrame
from climber.energy.laws import Moment
from climber.physics.world import World
from climber.wall.contact_site import ContactSite
from climber.wall.model import Wall
from climber.wall.parts.holds import GRIP_STANDOFF

# Lengths are in metres for the reference body, and scale with it.
TRUNK_OUT = 0.36  # from the face to the trunk's centre
BELOW_HANDS = 0.5  # where the trunk's centre would be, going by the hands alone
ABOVE_FEET = 0.95  # and by the feet alone
STANDING_SLAB = 0.15  # the upward part of the face's normal, from which the arms bear little
STANDING_UP = (0.0, 0.05, 0.14)  # m right, up and out, there
FLAT = 0.9  # the upward part of the normal of a face that is a ledge
OVER_LEDGE = 0.3  # where the trunk's centre is, over hands that press on one
NEAR_ENOUGH = 0.005  # m from a tip to its hold
FIRST_GUESSES = ((0, 0), (0, 0.2), (-0.3, 0.1), (0.3, 0.1), (0, 0.4))  # m up and out
BALANCING_SHIFTS = tuple(
    itertools.product((0, -0.15, 0.15, -0.3, 0.3), (0, 0.15, 0.3, -0.15), (0, -0.12, -0.3))
)
TUCKS = ((0, 0), (0.5, 0.2), (0.2, 0.6))  # m aside and out, that a free limb is moved
RAISE = 0.12  # m
RAISES = 6
SHALLOW = 0.025  # m inside a solid, from which the engine pushes a limb out as the body settles
KNEELING = 0.75  # of a leg's reach, from the hips down to the ground
CROUCH_AHEAD = np.arange(0.15, -0.8, -0.05)  # m from under the hands to the toes
CROUCH_ASIDE = (-0.25, 0.25)
TOE_UP = 0.06
GRIP_TRUSTED = 0.65
SEARCH_STEPS = 120
LIFTING_STEPS = 6
SETTLING_TICKS = 45  # and twice that with no foot on
HANGING_SETTLING_TICKS = 240  # a hanging panel and its climber take longer to find their rest


def take_start(
    wall: Wall,
    start: Mapping[int, ContactSite | None],
    ragdoll: Ragdoll,
    target: TargetPose,
    limbs: Limbs,
) -> None:
    """Anchor the limbs to the start, find a pose that reaches it, and place the ragdoll there."""
    place = f"{wall.reference or wall.name}: route.start"
    anchors = ragdoll.anchors
    for limb, site in sorted(start.items()):
        if site is None:
            raise InputError(f"{place}: there is nothing within 8 cm of the {LIMBS[limb]}'s point")
        point = seat(site, limb, [*anchors.points[anchors.held]], ragdoll.model.scale)
        grip = limbs.grip_on(limb, site)
        anchors.attach(limb, replace(site, point=point), grip, ragdoll.model.own_weight)
    tries = []
    for up, out in FIRST_GUESSES:
        _search(target, anchors, up, out)
        misses = target.shortfalls() * anchors.held
        if misses.max() < NEAR_ENOUGH and _is_clear(target):
            if wall.route.footless and target.hanging:
                ragdoll.place(_off_the_ground(target), np.zeros(ragdoll.model.sizes.dofs))
                return
            _find_balance(target, anchors, ragdoll.model.mass * GRAVITY)
            pose = _crouch(target, anchors) if _would_kneel(target) else _first_pose(target)
            ragdoll.place(pose, np.zeros(ragdoll.model.sizes.dofs))
            return
        tries.append(misses)
    misses = min(tries, key=np.sum)
    limb = int(misses.argmax())
    body = f"a climber {ragdoll.model.height:g} m tall"
    if misses[limb] < NEAR_ENOUGH:
        raise InputError(f"{place}: the start is out of reach: there is no room there for {body}")
    raise InputError(
        f"{place}: the start is out of reach: {body} cannot get the {LIMBS[limb]} to "
        f"{anchors.holds[limb]!r} with the other limbs on ({misses.sum():.2f} m short in all)"
    )


def settle(world: World, ragdoll: Ragdoll, controller: Controller, tuning: Tuning) -> None:
    """Let the body take its weight before time starts. Nothing slips or tires yet."""
    anchors = ragdoll.anchors
    swings = any(not panel.driven for panel in world.moving_panels.panels)
    footless = not anchors.held[list(FEET)].any()
    for _ in range(HANGING_SETTLING_TICKS if swings else SETTLING_TICKS * (1 + footless)):
        controller.climb(tuning, Moment(np.zeros(3), 0.0, {}), np.zeros(ragdoll.model.sizes.dofs))
        update_loads(anchors, ragdoll.tick_totals)
    anchors.slipping[:] = ragdoll.tick_totals.work[:] = ragdoll.tick_totals.joint_work[:] = 0
    ragdoll.tick_totals.hand_work[:] = 0


def _search(
    target: TargetPose,
    anchors: Anchors,
    up: float,
    out: float,
    standing: Mapping[int, Array] | None = None,
) -> None:
    """Solve the IK from one first guess of the trunk, ``up`` and ``out`` from its usual place.

    ``standing`` gives a place on the ground to free feet.
    """
    scale = target.model.scale
    target.face_holds(anchors)
    guesses = [
        anchors.points[held].mean(axis=0) + rise * scale * target.face[1]
        for limbs, rise in ((HANDS, -BELOW_HANDS), (FEET, ABOVE_FEET))
        if (held := [limb for limb in limbs if anchors.held[limb]])
    ]
    home = np.mean(guesses, axis=0) + (TRUNK_OUT * scale - GRIP_STANDOFF) * target.face[2]
    angles = target.rest.climbing
    if _is_on_ledge(anchors):
        home[2] = anchors.points[:2, 2].mean() + OVER_LEDGE * scale
        angles = target.rest.pressing
    home = home - target.square @ target.model.trunk_centre  # the root's place
    place = home + np.array([0, up, out]) @ target.face
    pose = np.concatenate([place, quaternion(target.square), angles])
    target.adopt(pose)
    for limb in range(4):
        target.set_limb(limb, ANCHORED, anchors.points[limb], pose)
        if not anchors.held[limb]:
            target.set_limb(limb, HANGING, anchors.points[limb], pose)
    for foot, toe in (standing or {}).items():
        target.set_limb(foot, ANCHORED, toe, pose)
    weights = np.diag([1.0, 1, 1, 10, 10, 10])
    for _ in range(SEARCH_STEPS):
        move = home - target.body.pose[:3]
        turn = turn_between(target.body.rotations[0], target.square)
        move_root(target, 0.1 * np.concatenate([move, turn]), weights)


def _is_on_ledge(anchors: Anchors) -> bool:
    """Whether both hands are on a level face, where they can only press, and a foot is on."""
    level = anchors.held[:2] & (anchors.faces[:2, 2, 2] > FLAT)
    return bool(level.all() and anchors.held[2:].any())


def _is_clear(target: TargetPose) -> bool:
    """Whether the trunk and the anchored limbs are outside every solid."""
    spheres = Spheres(target.model)
    limbs = target.model.limbs[spheres.links]
    allowed = np.where(spheres.at_ends(), 2 * NEAR_ENOUGH, SHALLOW)
    inside = spheres.depths(target.body, target.solids) > allowed
    return not (inside & ((limbs < 0) | (target.modes[limbs] == ANCHORED))).any()


def _relax(target: TargetPose, anchors: Anchors) -> None:
    """Sink and lean back until the arms are straight. Stand on a slab, and press up on a ledge."""
    if target.hanging:
        shift_targets(target, np.array([0, 0, -1.0]) @ target.face.T)
    elif _is_on_ledge(anchors):
        over_hands = anchors.points[:2].mean(axis=0) + target.model.reach[0] * UP
        shift_targets(target, target.face @ (over_hands - target.targets[:2].mean(axis=0)))
    elif target.face[2, 2] < STANDING_SLAB and ANCHORED in target.modes[list(HANDS)]:
        straighten_arms(target)
    else:
        shift_targets(target, np.array(STANDING_UP) * target.model.scale)


def _find_balance(target: TargetPose, anchors: Anchors, weight: float) -> None:
    """Relax. Where the holds cannot bear that stance, take the nearest one that they can."""
    upright = target.save()
    _relax(target, anchors)
    shifts = [(0, 0, 0)] if target.hanging else sorted(BALANCING_SHIFTS, key=np.linalg.norm)
    stances = [target.save()] if target.hanging else [target.save(), upright]
    results = []
    for shift, stance in itertools.product(shifts, stances):
        target.restore(stance)
        shift_targets(target, np.array(shift) * target.model.scale)
        results.append((_unbalanced(target, anchors, weight), target.save()))
        if results[-1][0] < BALANCED:
            break
    target.restore(min(results, key=lambda result: result[0])[1])
    still = MovingFrame()
    for _ in range(SEARCH_STEPS):
        update_target_pose(target, target.body, still)


def _unbalanced(target: TargetPose, anchors: Anchors, weight: float) -> float:
    """The body weights that the holds could not bear in the target's pose."""
    held = np.flatnonzero(anchors.held).tolist()
    grips = [
        _usable_hand_grip(target, anchors, limb, weight)
        if limb in HANDS
        else Grip(anchors.directions[limb], anchors.limits[limb] / weight, 0.0, anchors.best[limb])
        for limb in held
    ]
    centre = np.array(totals(target.model, target.body).com)
    return unbalanced_load(target.sizes, centre, anchors.points[held], grips, GRIP_TRUSTED)


def _usable_hand_grip(target: TargetPose, anchors: Anchors, hand: int, weight: float) -> Grip:
    """A hand's grip in the target's pose, where its shoulder limits any force across the arm."""
    model = target.model
    arm = anchors.points[hand] - target.targets[hand]
    share = hand_seating(vector(anchors.best[hand]), arm[2] / model.scale)
    across = np.linalg.svd(arm[None])[2][1:]
    most = model.strengths[model.first_hinges[hand]].min() / np.linalg.norm(arm)
    directions = np.vstack([anchors.directions[hand], across, -across])
    limits = np.append(anchors.limits[hand] * share, np.full(4, most))
    return Grip(directions, limits / weight, 0.0, anchors.best[hand])


def _would_kneel(target: TargetPose) -> bool:
    """Whether the hips hang so low that free legs would fold onto their knees."""
    return bool(target.hanging and hip_height(target) < KNEELING * target.model.reach[FEET[0]])


def _crouch(target: TargetPose, anchors: Anchors) -> Array:
    """The pose of a low hang with the free feet in front, and not folded underneath."""
    if -target.face[2, 2] > TUCKS_FEET:  # they would skid away under a steep wall
        return _off_the_ground(target)
    hanging = target.save()
    scale = target.model.scale
    right = target.face[0]
    out = unit(crossed(right, UP))
    under_hands = anchors.points[anchors.held].mean(axis=0) * (1, 1, 0)
    for ahead in CROUCH_AHEAD:
        toes = np.array(
            [under_hands + scale * (x * right - ahead * out + TOE_UP * UP) for x in CROUCH_ASIDE]
        )
        if wall_intrusion(target.solids, toes[:, None], TOE_ROOM * scale).any():
            continue
        _search(target, anchors, 0.0, 0.2, dict(zip(FEET, toes, strict=True)))
        straighten_arms(target)
        pose = target.body.pose.copy()
        fits = target.shortfalls()[anchors.held].max() < NEAR_ENOUGH
        if fits and Spheres(target.model).depths(target.body, target.solids).max() < SHALLOW:
            for foot in FEET:
                target.set_limb(foot, HANGING, target.body.tips[foot], pose)
            return pose
    target.restore(hanging)
    return _first_pose(target)


def _off_the_ground(target: TargetPose) -> Array:
    """The pose of a hang on arms as straight as the ground allows, with the feet lifted clear."""
    still = MovingFrame()
    # The legs are lifted with the hips far from the wall, or they come up behind a kickboard.
    shift_targets(target, target.face @ crossed(target.face[0], UP))
    for step in range(2 * LIFTING_STEPS):
        room = hip_height(target) - LOWEST_HIP * target.model.scale
        shift_targets(target, np.array([0, 0, -min(room, 1.0)]) @ target.face.T)
        for foot in FEET:
            if target.modes[foot] == AIMED or target.body.tips[foot, 2] < 0.1:
                place = lifted_foot(target, target.body.keyjoints[foot], foot)
                target.set_limb(foot, AIMED, place, target.body.pose)
                # At first the feet draw the body out from the wall. Then it hangs plumb.
                target.flagging[foot] = step >= LIFTING_STEPS
        for _ in range(SEARCH_STEPS // 4):
            update_target_pose(target, target.body, still)
    return target.body.pose.copy()


def _first_pose(target: TargetPose) -> Array:
    """The target's pose, with its free limbs drawn out of the ground and the wall.

    Under low holds there may be no room for the legs. Then they are spread, or the body is raised.
    """
    tries = []
    for _ in range(RAISES):
        for tuck in TUCKS:
            tries.append(_tucked(target, *tuck))
            if tries[-1][0] < SHALLOW:
                return tries[-1][1]
        shift_targets(target, np.array([0, 0, RAISE]) @ target.face.T)
    return min(tries, key=lambda each: each[0])[1]


def _tucked(target: TargetPose, aside: float, out: float) -> tuple[float, Array]:
    """The metres by which a pose with the free limbs drawn in is inside a solid, and that pose."""
    saved = target.save()
    free = np.flatnonzero(target.modes == HANGING).tolist()
    # Away from the wall first, as a leg that comes up from under a panel is caught beneath it.
    for lowest in (-np.inf, 0.05) if aside or out else (0.05,):
        for limb in free:
            away = np.array([aside if limb % 2 else -aside, 0, out]) @ target.face
            tip = target.body.tips[limb] + away * (lowest < 0)
            tip[2] = max(tip[2], lowest)
            target.set_limb(limb, AIMED, tip, target.body.pose)
        for _ in range(SEARCH_STEPS // 4):
            move_limbs(target)
    depth = float(Spheres(target.model).depths(target.body, target.solids).max())
    pose = target.body.pose.copy()
    target.restore(saved)
    return depth, pose
