"""Observations: a frame as numbers of about unit size, in axes relative to the climber."""

import math
from collections.abc import Sequence
from itertools import chain

import numpy as np

from climber.base.terms import STATES, Array
from climber.body.grip import HOOKS
from climber.control.limbs.dyno import FLY, LAUNCH, LOAD
from climber.env.surroundings import MAX_RANGE, Place, egocentric_axes
from climber.sim.frame import Frame

BOUND = 10.0  # every number is clipped to this, either way
DISTANCE_UNIT = 5.0  # m: the unit of the way to the finish and to a sentry
WIND_UNIT = 10.0  # m/s: the unit of the wind
OBSERVED_JOINTS = 18  # those that every body has, so that the space is the same for all
PLACE_SIZE = 9  # numbers for each slot


def body_parts(frame: Frame, finish_offsets: Array) -> dict[str, Array]:
    """The parts that every observation has, in order. ``finish_offsets`` is (2, 3), in m."""
    to_axes = egocentric_axes(frame).T
    return {
        "state": np.array([state == frame.state for state in STATES], float),
        "upward": to_axes[2],
        "trunk": frame.segment_rotations[0].T @ to_axes,
        "velocity": frame.com_velocity @ to_axes,
        "joint_angles": frame.joint_angles[:OBSERVED_JOINTS],
        "keyjoints": (frame.keyjoints - frame.com) @ to_axes,
        "targets": (frame.targets - frame.keyjoints) @ to_axes,
        "tips": (frame.tips - frame.keyjoints) @ to_axes / frame.reach[:, None],
        "held": np.array([hold is not None for hold in frame.holds], float),
        "aiming": np.array([aim is not None for aim in frame.aims], float),
        "loads": frame.loads,
        "slipping": frame.slipping,
        "reserves": frame.reserves,
        "chalk": frame.chalk,
        "wind": frame.wind @ to_axes / WIND_UNIT,
        "finish": finish_offsets @ to_axes / DISTANCE_UNIT,
        "finish_progress": np.array([frame.finish_progress]),
    }


def technique_parts(frame: Frame) -> dict[str, Array]:
    """What ``Climber-v1`` adds about the body, for its further moves."""
    rope = frame.rope
    clips = (rope.in_reach, rope.can_place, rope.clipping, rope.hanging) if rope else (0,) * 4
    phases = [frame.dyno == phase for phase in (LOAD, LAUNCH, FLY)]
    return {
        "more_angles": frame.joint_angles[OBSERVED_JOINTS:],
        "twist": np.array([math.radians(frame.hip_twist), frame.twist is not None]),
        "hooks": np.array([use == hook for hook in frame.hooks[2:] for use in HOOKS], float),
        "muscles": np.append(frame.keyjoint_reserves, frame.trunk_reserve),
        "chalking": np.array(frame.chalking, float),
        "dyno": np.array([*phases, frame.dyno_charge or 0.0, frame.awaits_catch], float),
        "rope": np.array([*map(bool, clips), frame.can_mantle], float),
    }


def place_part(frame: Frame, places: Sequence[Sequence[Place]], slots: int) -> Array:
    """The places in each limb's slots, as (4, slots, PLACE_SIZE). An empty slot is zeros."""
    part = np.zeros((len(places) * slots, PLACE_SIZE))
    if rows := filled_slots(places, slots):
        to_axes = egocentric_axes(frame).T
        _, points, ups, sizes, finishes = zip(*chain(*places), strict=True)
        limbs = np.floor_divide(rows, slots)
        numbers = np.ones((len(rows), PLACE_SIZE))
        offsets = np.array(points) - frame.keyjoints[limbs]
        numbers[:, 1:4] = offsets @ to_axes / frame.reach[limbs, None]
        numbers[:, 4:7] = np.array(ups) @ to_axes
        numbers[:, 7] = sizes
        numbers[:, 8] = finishes
        part[rows] = numbers
    return part.reshape(len(places), slots, PLACE_SIZE)


def filled_slots(places: Sequence[Sequence[Place]], slots: int) -> list[int]:
    """The number of each slot that has a place, counted through all the limbs."""
    return [limb * slots + slot for limb, found in enumerate(places) for slot in range(len(found))]


def foot_parts(frame: Frame, stick: tuple[float, float], ranges: Array) -> dict[str, Array]:
    """The parts that are added on a wall where the climber can be on foot."""
    sentry = np.zeros(7)
    if len(frame.sentries):
        x, y, z, heading, alarm = min(frame.sentries, key=lambda s: math.dist(s[:3], frame.com))
        facing = np.array([-math.sin(math.radians(heading)), math.cos(math.radians(heading)), 0.0])
        axes = egocentric_axes(frame)
        sentry[:] = *axes @ (np.array([x, y, z]) - frame.com) / DISTANCE_UNIT, *axes @ facing, alarm
    return {"stick": np.array(stick), "ranges": ranges / MAX_RANGE, "sentry": sentry}
