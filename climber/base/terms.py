"""The names and constants that every layer shares."""

from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[np.float64]
Indices: TypeAlias = NDArray[np.int64]
Flags: TypeAlias = NDArray[np.bool_]
Vector: TypeAlias = tuple[float, float, float]

TICKS_PER_SECOND = 60
TICK = 1 / TICKS_PER_SECOND  # s. Budgets are per tick, so changing it changes every budget.
GRAVITY = 9.81  # m/s², along -Z

# Limb i hangs from keyjoint i. Every array of four is in this order.
LIMBS = ("left_hand", "right_hand", "left_foot", "right_foot")
KEYJOINTS = ("left_shoulder", "right_shoulder", "left_hip", "right_hip")
HANDS = (0, 1)
FEET = (2, 3)

STATES = (
    "climb",
    "ragdoll",
    "ground",
    "jump",
    "fall",
    "wall_run",
    "wall_cling",
    "wall_climb",
    "ledge",
    "muscle_up",
    "cover",
)
# The states in which the on-foot motor carries the body.
CARRIED = ("ground", "jump", "fall", "wall_run", "wall_cling", "wall_climb", "cover")

SEGMENTS = (
    "trunk",
    "head",
    "left_upper_arm",
    "left_forearm",
    "left_hand",
    "right_upper_arm",
    "right_forearm",
    "right_hand",
    "left_thigh",
    "left_shank",
    "left_foot",
    "right_thigh",
    "right_shank",
    "right_foot",
)


class Event(NamedTuple):
    """Something that happened in a tick."""

    # grab, release, slipping, slip, chalked, launch, mistimed, jump, landing, cling, seen, clip,
    # belay, caught, refused, blocked, stuck, topped or fell
    kind: str
    limb: str = ""
    hold: str = ""  # or, for a clip or a catch, the bolt
    detail: str = ""  # for a slip, a refusal, a block or a stuck script, one line that says why
