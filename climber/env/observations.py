"""Observations: a frame as numbers of about unit size, in axes relative to the climber."""

import math

import numpy as np

from climber.base.terms import STATES, Array
from climber.body.grip import HOOKS
from climber.control.limbs.dyno import FLY, LAUNCH, LOAD
from climber.env.places import FILLED, POINT, UP, Places
from climber.env.surroundings import MAX_RANGE, egocentric_axes
from climber.sim.frame import Frame

BOUND = 10.0  # every number is clipped to this, either way
DISTANCE_UNIT = 5.0  # m: the unit of the way to the finish and to a sentry
WIND_UNIT = 10.0  # m/s: the unit of the wind
OBSERVED_JOINTS = 18  # those that every body has, so that the space is the same for all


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
        "muscles": np.array([*frame.keyjoint_reserves.tolist(), frame.trunk_reserve]),
        "chalking": np.array(frame.chalking, float),
        "dyno": np.array([*phases, frame.dyno_charge or 0.0, frame.awaits_catch], float),
        "rope": np.array([*map(bool, clips), frame.can_mantle], float),
    }


def place_part(frame: Frame, places: Places) -> Array:
    """The places' table, with each point from its limb's keyjoint, in reaches."""
    to_axes = egocentric_axes(frame).T
    part = places.table.copy()
    offsets = (part[..., POINT] - frame.keyjoints[:, None]) * part[..., FILLED, None]
    part[..., POINT] = offsets @ to_axes / frame.reach[:, None, None]
    part[..., UP] = part[..., UP] @ to_axes
    return part


def foot_parts(frame: Frame, stick: tuple[float, float], ranges: Array) -> dict[str, Array]:
    """The parts that are added on a wall where the climber can be on foot."""
    sentry = np.zeros(7)
    if len(frame.sentries):
        x, y, z, heading, alarm = min(frame.sentries, key=lambda s: math.dist(s[:3], frame.com))
        facing = np.array([-math.sin(math.radians(heading)), math.cos(math.radians(heading)), 0.0])
        axes = egocentric_axes(frame)
        sentry[:] = *axes @ (np.array([x, y, z]) - frame.com) / DISTANCE_UNIT, *axes @ facing, alarm
    return {"stick": np.array(stick), "ranges": ranges / MAX_RANGE, "sentry": sentry}
