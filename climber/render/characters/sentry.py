"""A sentry's figure and its walk. Standing, X is right, Y forward and Z up."""

import math
from functools import cache

import numpy as np

from climber.base.terms import Array
from climber.base.vectors import about_x, about_z
from climber.render.materials.palette import rgb
from climber.render.mesh import Mesh, Ring, box, ellipsoid, loft, merge
from climber.wall.sentry import Sentry

# The trunk; then for each side a thigh, a shank and an arm.
TRUNK = 0
BONES = 7
HIP, KNEE, SHOULDER = (0.095, 0.92), 0.44, (0.225, 1.43)  # m: out and up; down from the hip
STRIDE = 1.4  # m for two steps
LEG_SWING, KNEE_BEND, ARM_SWING = 0.4, 0.85, 0.35  # radians
GLANCE = 0.15  # s each way, over which its pace is judged, so that it eases into a halt
PHASES, PACES = 48, 6  # of the poses that are kept

COAT = rgb(0x2B3446)
TROUSERS = rgb(0x232A38)
BOOT = rgb(0x15171C)
VEST = rgb(0xF2D21B)
TAPE = rgb(0xE9EEF2)
SKIN = rgb(0xC99572)
VISOR = rgb(0x10141A)


@cache
def sentry_mesh() -> Mesh:
    """The whole figure, with each vertex in the frame of its bone."""
    trunk = [
        Ring(0.84, 0.02, 0.02, 0.0, TROUSERS, TRUNK),
        Ring(0.88, 0.17, 0.11),
        Ring(1.02, 0.17, 0.115),
        Ring(1.021, 0.178, 0.125, 0.0, VEST),
        Ring(1.16, 0.178, 0.127),
        Ring(1.161, 0.178, 0.127, 0.0, TAPE),
        Ring(1.21, 0.182, 0.13),
        Ring(1.211, 0.182, 0.13, 0.0, VEST),
        Ring(1.42, 0.2, 0.125),
        Ring(1.49, 0.15, 0.085, 0.0, COAT),
        Ring(1.52, 0.055, 0.055),
        Ring(1.521, 0.05, 0.05, 0.0, SKIN),
        Ring(1.58, 0.05, 0.05),
    ]
    cap = [Ring(1.69, 0.09, 0.105, 0.0, COAT), Ring(1.76, 0.112, 0.128), Ring(1.79, 0.01, 0.01)]
    parts = [
        loft(trunk, 10, 2.6),
        ellipsoid((0.0, 0.005, 1.64), (0.082, 0.098, 0.115), SKIN, sides=8),
        loft(cap, 10),
        box((-0.07, 0.08, 1.685), (0.07, 0.18, 1.7), BOOT),
        box((-0.068, 0.06, 1.635), (0.068, 0.108, 1.672), VISOR),
    ]
    for thigh in (1, 4):
        shank = thigh + 1
        arm = thigh + 2
        leg = [Ring(0.04, 0.08, 0.09, 0.0, TROUSERS, thigh), Ring(-KNEE - 0.03, 0.058, 0.064)]
        calf = [Ring(0.03, 0.056, 0.062, 0.0, TROUSERS, shank), Ring(-0.28, 0.052, 0.056)]
        calf += [Ring(-0.281, 0.055, 0.06, 0.0, BOOT), Ring(-0.44, 0.048, 0.055)]
        sleeve = [Ring(0.06, 0.01, 0.01, 0.0, COAT, arm), Ring(0.02, 0.055, 0.06)]
        sleeve += [Ring(-0.29, 0.046, 0.05, -0.015), Ring(-0.54, 0.036, 0.038, 0.05)]
        parts += [loft(rings, 6) for rings in (leg, calf, sleeve)]
        parts.append(ellipsoid((0.0, 0.055, -0.435), (0.052, 0.135, 0.047), BOOT, shank, 6))
        parts.append(ellipsoid((0.0, 0.065, -0.59), (0.032, 0.045, 0.065), SKIN, arm, 6))
    return merge(parts)


def sentry_bones(sentry: Sentry, post: Array, t: float) -> Array:
    """Each bone's (3, 4) matrix into the world, for a sentry at a frame's ``post``."""
    if len(sentry.path) == 1:
        return _placed(_pose(0, 0), post)
    before = sentry.pose_at(max(t - GLANCE, 0.0))
    after = sentry.pose_at(t + GLANCE)
    pace = math.dist(before[:3], after[:3]) / (2 * GLANCE * sentry.speed)
    shuffle = 0.3 * (abs(math.remainder(after.heading - before.heading, 360)) > 1)
    phase = round(t * sentry.speed / STRIDE * PHASES) % PHASES
    return _placed(_pose(phase, round(min(max(pace, shuffle), 1.0) * PACES)), post)


def _placed(pose: Array, post: Array) -> Array:
    bones: Array = about_z(math.radians(post[3])) @ pose
    bones[:, :, 3] += post[:3]
    return bones


@cache
def _pose(phase: int, pace: int) -> Array:
    angle = math.tau * phase / PHASES
    vigour = pace / PACES
    bones = np.zeros((BONES, 3, 4))
    bones[TRUNK, :, :3] = about_z(0.08 * vigour * math.sin(angle))
    for thigh, side in ((1, -1), (4, 1)):
        swing = side * vigour * math.sin(angle)
        bend = vigour * KNEE_BEND * max(side * math.cos(angle + 0.5), 0.0) ** 2
        hip = np.array([side * HIP[0], 0.0, HIP[1]])
        upper = about_x(LEG_SWING * swing + bend / 4)
        bones[thigh] = np.column_stack([upper, hip])
        bones[thigh + 1] = np.column_stack([upper @ about_x(-bend), hip - KNEE * upper[:, 2]])
        shoulder = (side * SHOULDER[0], 0.0, SHOULDER[1])
        bones[thigh + 2] = np.column_stack([about_x(-ARM_SWING * swing), shoulder])
    bones[:, 2, 3] -= HIP[1] * (1 - math.cos(LEG_SWING * vigour * math.sin(angle))) / 2
    return bones
