"""How the real limbs follow the stance's."""

import math

import numpy as np

from climber.body.dynamics import Posture
from climber.body.skeleton import HINGES
from climber.control.habits import DRAWN_IN, HINGES_OF
from climber.control.motion import AIMED, PRESSING, Wish
from climber.control.riding import Ride
from climber.control.stance import Stance
from climber.terms import FEET, TICK, Array

AIM_RATE = 24.0  # 1/s: a free tip's speed for each metre from its aim, when near
TIP_BRAKING = (60.0, 60.0, 25.0, 25.0)  # m/s² that a hand and a foot can count on
HINGE_BRAKING = (160.0, 160.0, 50.0, 50.0)  # rad/s²
ARC = 0.25  # a travelling tip keeps this share of its remaining way clear of the face
MOST_ARC = 0.08  # m
TIP_WEIGHT = 1e-3  # small beside the trunk's, so that a blocked limb does not drag it
SWING_WEIGHT = 0.1  # of an aimed limb's shape against its tip, at a radian from the stance's
SHAPE_RATE = 10.0  # 1/s at which an anchored limb takes the stance's shape
SHAPE_FADES = 0.2  # m
SHAPE_WEIGHT = 3e-6  # of an aimed limb's shape, once it is near
ANCHORED_SHAPE_WEIGHT = 3e-4  # less lets a nearly straight arm spin round to gain a millimetre


def _closing(gap: float, braking: float) -> float:
    """The share of a gap to close in one tick, so as to be able to stop at its end."""
    return TICK * min(AIM_RATE, math.sqrt(2 * braking / max(gap, 1e-9)))


def whole_body_wish(
    body: Posture, stance: Stance, reach: Array, twist: Array, weights: Array, frame: Ride
) -> Wish:
    """Add the limbs to a wanted velocity of the trunk. Both are relative to the frame."""
    tips, tip_weights = frame.anchors * TICK, np.full(4, TIP_WEIGHT)
    turns = stance.body.pose[7:] - body.pose[7:]
    # The stance's shapes mean nothing to a body that has sagged far from it.
    nearness = max(0.0, 1 - math.dist(body.pose[:3], stance.body.pose[:3]) / SHAPE_FADES)
    hinges = SHAPE_RATE * TICK * nearness * turns
    hinge_weights = np.full(HINGES, ANCHORED_SHAPE_WEIGHT)
    for limb in np.flatnonzero(stance.modes == AIMED):
        aim, own = stance.body.tips[limb], HINGES_OF[limb]
        out = min(MOST_ARC, ARC * math.dist(aim, body.tips[limb]))
        ray = aim + out * stance.face[2] - body.keyjoints[limb]
        ray *= min(1.0, 0.995 * reach[limb] / max(math.hypot(*ray), 1e-9))
        way = body.keyjoints[limb] + ray - body.tips[limb]
        tips[limb] = way * _closing(math.hypot(*way), TIP_BRAKING[limb])
        if stance.detours[limb] > 0:
            turns[own], tip_weights[limb] = DRAWN_IN[own] - body.pose[7:][own], 0.0
        # Far from its shape a limb swings by its joints. Near it, it goes straight for the aim.
        widest = float(np.abs(turns[own]).max())
        hinges[own] = turns[own] * _closing(widest, HINGE_BRAKING[limb])
        hinge_weights[own] = SHAPE_WEIGHT + TIP_WEIGHT * SWING_WEIGHT * min(widest, 1.5) ** 3
    modes = stance.modes.copy()
    if stance.hanging:  # flat against the wall, a leg has to make its own room
        modes[[foot for foot in FEET if modes[foot] == AIMED]] = PRESSING
    carried = (body.velocity[:6] - frame.trunk) * TICK
    return Wish(modes, twist * TICK, weights, carried, tips, tip_weights, hinges, hinge_weights)
