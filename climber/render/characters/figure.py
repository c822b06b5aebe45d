"""The climber's skin and clothes, as one mesh on a skeleton.

Each part is modelled in its segment's URDF frame: standing, X is right, Y forward and Z up, and
the palms face forward.
"""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache

import numpy as np

from climber.base.terms import FEET, SEGMENTS, Array, Indices
from climber.base.vectors import about_x
from climber.body.anatomy import SIDES
from climber.body.links import reference_body
from climber.render.characters.builds import APPEARANCES, Appearance
from climber.render.materials.palette import LIMB_COLOURS, WHITE, rgb
from climber.render.mesh import Mesh, Ring, ellipsoid, loft, merge, surface

FINGERS = ("index", "middle", "ring", "little")
DIGITS = (
    *(f"{finger}_{part}" for finger in FINGERS for part in ("base", "middle", "tip")),
    *("thumb_base", "thumb_tip"),
)
FEATURES = ("mouth", "teeth", "eyes", "left_brow", "right_brow")
WAIST_LEVELS = (0.165, 0.2, 0.24, 0.28, 0.32)  # m over the hips, of the rings that bend and twist
GIRDLE_SHARES = (0.2, 0.4, 0.6, 0.8, 1.0)  # of a shoulder's movement, that the skin near it makes

# The simulated segments come first. The rest are for drawing alone. Each vertex has one bone, so
# the skin between two segments has bones of its own: an elbow, a knee or a shoulder turns half as
# far as its joint, which keeps the limb's thickness through a deep bend. OpenGL 3.3 is sure to
# have room for 78.
BONES = (
    *SEGMENTS,
    *(f"{side}_{part}" for part in ("elbow", "knee") for side in SIDES),
    *(f"{side}_{digit}" for side in SIDES for digit in DIGITS),
    "ponytail",
    *FEATURES,
    "chest",  # the trunk above the waist
    *(f"waist_{level}" for level in range(len(WAIST_LEVELS))),
    *(f"{side}_girdle_{share}" for side in SIDES for share in range(len(GIRDLE_SHARES))),
    *(f"{side}_{part}" for side in SIDES for part in ("shoulder", "sleeve")),
)
BONE = {name: index for index, name in enumerate(BONES)}

# m, on the reference body. A frame says how much longer each of its own segments is.
_LENGTHS = reference_body().segment_lengths()
UPPER_ARM, FOREARM, PALM = (_LENGTHS[f"left_{part}"] for part in ("upper_arm", "forearm", "hand"))
THIGH, SHANK = (_LENGTHS[f"left_{part}"] for part in ("thigh", "shank"))
# Each finger's place across the right hand, its knuckle's distance short of the middle one's, and
# its size beside that finger's.
KNUCKLES = ((0.031, 0.003, 0.94), (0.0105, 0.0, 1.0), (-0.0105, 0.002, 0.96), (-0.03, 0.008, 0.82))
PHALANGES = (0.048, 0.03, 0.02)  # of the middle finger
THUMB = (0.064, 0.036)
SHOULDER = reference_body().point("right_upper_arm")  # the right one, in the chest's frame
TOE = reference_body().places["left_foot_tip"].offset  # in a shoe's frame
BAG_MOUTH = np.array([0.0, -0.138, 0.1])  # in the trunk's frame
TIE_IN = np.array([0.0, 0.115, 0.085])  # the same, of the harness's loop
HAIR_TIE = np.array([0.0, -0.098, 0.168])  # in the head's
THUMB_ROOT = np.array([0.02, 0.006, -0.022])  # in the right hand's

SKIN = rgb(0xCE9068)
LIPS = rgb(0xA5564C)
HAIR = rgb(0x4A2C1B)
THROAT = rgb(0x4A1A1C)
EYE = rgb(0x241A16)
CHALKED = rgb(0xF2D9C6)
SHIRT = rgb(0xDE3B3B)
TROUSERS = rgb(0x2F4468)
CUFF = rgb(0x55709E)
BELT = rgb(0x1C2028)
RUBBER = rgb(0x23252B)
BAG = rgb(0x18B5A4)
WEBBING = rgb(0xB6E23A)


@cache
def figure(build: str = "male", *, roped: bool = False) -> Mesh:
    """The whole climber, with each vertex in the frame of its bone."""
    looks = APPEARANCES[build]
    parts = [*_trunk(looks), *_head(looks), *(_harness() if roped else ())]
    for index, side in enumerate(SIDES):
        parts += [_sleeve(side, index), _arm(side, index, looks), *_hand(side)]
        parts += [_leg(side), *_shoe(side, index)]
    return merge(parts)


def _trunk(looks: Appearance) -> Iterator[Mesh]:
    waist = [(0.136, 0.093, 0.003), (0.129, 0.089, 0.006), (0.131, 0.091, 0.005)]
    waist += [(0.139, 0.096, 0.004), (0.15, 0.102, 0.003)]
    rings = [
        Ring(-0.085, 0.02, 0.02, 0.0, TROUSERS, BONE["trunk"]),
        Ring(-0.065, 0.11, 0.074, -0.008),
        Ring(-0.01, 0.158, 0.106, -0.014),
        Ring(0.05, 0.158, 0.103, -0.008),
        Ring(0.105, 0.144, 0.094),
        Ring(0.106, 0.147, 0.097, 0.0, BELT),
        Ring(0.128, 0.143, 0.096),
        Ring(0.129, 0.148, 0.101, 0.0, SHIRT),
        *(
            Ring(z, *size, None, BONE[f"waist_{level}"])
            for level, (z, size) in enumerate(zip(WAIST_LEVELS, waist, strict=True))
        ),
        Ring(0.355, 0.159, 0.107, 0.001, None, BONE["chest"]),
        Ring(0.395, 0.168, 0.11),
        Ring(0.445, 0.176, 0.107, -0.002),
        Ring(0.495, 0.178, 0.092, -0.005),
        Ring(0.532, 0.162, 0.072, -0.007),
        Ring(0.556, 0.115, 0.061, -0.008),
        Ring(0.574, 0.068, 0.058, -0.006),
        Ring(0.575, 0.066, 0.057, -0.006, WHITE),
        Ring(0.583, 0.052, 0.05, -0.005),
    ]
    body = loft(rings, 20, 2.3)
    x, y, z = body.positions.T
    # The spine lies in a furrow between the shoulder blades, and the shirt creases at the waist.
    furrow = np.exp(-((x / 0.03) ** 2) - ((z - 0.3) / 0.22) ** 4) * (y < 0)
    creases = np.sin(70 * z + 28 * x) * np.exp(-(((z - 0.2) / 0.1) ** 2))
    flanks = np.exp(-((y / 0.035) ** 2)) * (z < 0.46)
    shades = 1 - 0.1 * furrow + 0.06 * creases - 0.22 * flanks
    points = body.positions + furrow[:, None] * (0, 0.007, 0)
    bones = np.where(body.bones == BONE["chest"], _chest_bones(points), body.bones)
    yield surface(looks.trunk(points), body.triangles, body.colours * shades[:, None], bones)
    peaks = np.array([(-66, 358), (-24, 432), (-4, 399), (17, 450), (66, 358), (0, 358)]) / 1000
    badge = np.column_stack([peaks[:, 0], -0.11 + 1.7 * peaks[:, 0] ** 2, peaks[:, 1]])
    yield surface(
        badge, np.array([(5, 1, 0), (5, 2, 1), (5, 3, 2), (5, 4, 3)]), WHITE, BONE["chest"]
    )
    neck = [Ring(0.55, 0.056, 0.054, -0.006, SKIN, BONE["chest"]), Ring(0.6, 0.046, 0.047)]
    yield loft(_thickened([*neck, Ring(0.66, 0.046, 0.048, 0.002)], looks.neck))
    chalk_bag = [
        Ring(-0.025, 0.002, 0.002, 0.0, BAG),
        Ring(-0.02, 0.038, 0.028),
        Ring(0.02, 0.048, 0.036),
        Ring(0.085, 0.046, 0.034),
        Ring(0.086, 0.05, 0.038, 0.0, BELT),
        Ring(0.104, 0.05, 0.038),
        Ring(0.105, 0.04, 0.028, 0.0, WHITE),
        Ring(0.095, 0.002, 0.002),
    ]
    yield loft(chalk_bag).placed(BAG_MOUTH * (1, 1, 0))


def _thickened(rings: list[Ring], factor: float) -> list[Ring]:
    return [r._replace(half_x=r.half_x * factor, half_y=r.half_y * factor) for r in rings]


def _chest_bones(points: Array) -> Indices:
    """The bone for each point of the chest: the nearer a shoulder, the more it follows that."""
    x, _, z = points.T
    share = np.interp(np.abs(x), (0.06, 0.16), (0, 1)) * np.interp(z, (0.355, 0.5), (0, 1))
    level = np.abs(share[:, None] - (0.0, *GIRDLE_SHARES)).argmin(1)
    first = np.where(x < 0, BONE["left_girdle_0"], BONE["right_girdle_0"])
    return np.where(level > 0, first + level - 1, BONE["chest"])


def _sleeve(side: str, index: int) -> Mesh:
    """A tube from inside the chest, round the shoulder and down the arm. It is modelled level."""
    outer = 2 * index - 1
    joint = SHOULDER * (outer, 1, 1)
    shoulder, sleeve = BONE[f"{side}_shoulder"], BONE[f"{side}_sleeve"]
    rings = [
        Ring(-0.07, 0.08, 0.097, -0.045, SHIRT, BONE["chest"]),
        Ring(-0.028, 0.072, 0.07, -0.021),
        Ring(0.0, 0.061, 0.051, 0.0, None, shoulder),
        Ring(0.025, 0.058, 0.053, 0.0, None, sleeve),
        Ring(0.065, 0.057, 0.055),
        Ring(0.115, 0.053, 0.053),
        Ring(0.116, 0.053, 0.053, 0.0, WHITE),
        Ring(0.13, 0.053, 0.053),
        Ring(0.131, 0.04, 0.04),
    ]
    tube = loft(rings, 14).placed(joint, np.array([(0, outer, 0), (0, 0, 1), (outer, 0, 0)]))
    points = tube.positions
    on_chest = tube.bones == BONE["chest"]
    # Its root slants out below the armpit, as the muscles of the back and the chest do.
    points[on_chest, 0] += outer * 0.25 * (joint[2] - points[on_chest, 2])
    bones = np.where(on_chest, _chest_bones(points), tube.bones)
    tube = surface(points, tube.triangles, tube.colours, bones)
    tube.positions[~on_chest] -= joint
    return tube


def _harness() -> Iterator[Mesh]:
    def strap(low: float, high: float, x: float, y: float, bone: str) -> Mesh:
        inner = (x - 0.012, y - 0.012)
        outer = (x, y)
        rings = [Ring(low, *inner, -0.002, WEBBING, BONE[bone]), Ring(low + 0.004, *outer, -0.002)]
        return loft([*rings, Ring(high, *outer, -0.002), Ring(high + 0.004, *inner)], 14, 2.2)

    yield strap(0.085, 0.14, 0.16, 0.11, "trunk")
    yield ellipsoid(TIE_IN, (0.014, 0.018, 0.045), WEBBING, sides=6)
    for side in ("left", "right"):
        yield strap(-0.15, -0.11, 0.088, 0.095, f"{side}_thigh")


def _head(looks: Appearance) -> Iterator[Mesh]:
    bone = BONE["head"]
    skull = [
        Ring(0.002, 0.004, 0.004, 0.05, SKIN, bone),
        Ring(0.01, 0.034 * looks.jaw**2, 0.04, 0.04),
        Ring(0.04, 0.06 * looks.jaw, 0.072, 0.018),
        Ring(0.08, 0.072, 0.088, 0.006),
        Ring(0.125, 0.076, 0.093, 0.002),
        Ring(0.165, 0.068, 0.083),
        Ring(0.195, 0.04, 0.05),
        Ring(0.203, 0.002, 0.002),
    ]
    yield loft(skull, 16)
    hair = [
        Ring(-0.014, 0.07, 0.09, 0.0, HAIR, bone),
        Ring(-0.008, 0.082, 0.102),
        Ring(0.025, 0.085, 0.106),
        Ring(0.06, 0.073, 0.094, 0.008),
        Ring(0.086, 0.046, 0.06, 0.012),
        Ring(0.097, 0.002, 0.002, 0.014),
    ]
    # Tipped back, so that it clears the brow and covers the nape.
    cap = loft(hair, 16).placed((0.0, -0.003, 0.122), about_x(0.55).T)
    locks = 1 + 0.16 * np.sin(np.arange(len(cap.colours)) * 2.4)[:, None]
    yield replace(cap, colours=cap.colours * locks)
    if looks.long_hair:
        yield from _ponytail()
    yield ellipsoid((0.0, 0.094, 0.088), (0.012, 0.016, 0.022), SKIN, bone, 8)
    for x in (-1, 1):
        yield ellipsoid((x * 0.075, 0.004, 0.095), (0.009, 0.015, 0.024), SKIN, bone, 8)
    yield from _face()


def _ponytail() -> Iterator[Mesh]:
    yield ellipsoid(HAIR_TIE, (0.021, 0.02, 0.021), BAG, BONE["head"], 6)
    tail = [
        Ring(0.012, 0.004, 0.004, -0.012, HAIR, BONE["ponytail"]),
        Ring(0.0, 0.02, 0.02, -0.018),
        Ring(-0.05, 0.03, 0.027, -0.032),
        Ring(-0.11, 0.021, 0.018, -0.03),
        Ring(-0.17, 0.002, 0.002, -0.02),
    ]
    yield loft(tail, 8)


def _face() -> Iterator[Mesh]:
    """The features that move, each about its own middle."""
    yield ellipsoid(0.0, (0.02, 0.008, 0.005), LIPS, BONE["mouth"], 8)
    yield ellipsoid((0.0, 0.003, 0.0), (0.016, 0.006, 0.003), THROAT, BONE["mouth"], 8)
    yield ellipsoid(0.0, (0.018, 0.007, 0.005), WHITE, BONE["teeth"], 8)
    for side, x in zip(SIDES, (-0.031, 0.031), strict=True):
        yield ellipsoid((x, 0.0, 0.0), (0.014, 0.007, 0.008), WHITE, BONE["eyes"], 8)
        yield ellipsoid((x, 0.005, 0.0), (0.007, 0.004, 0.007), EYE, BONE["eyes"], 6)
        yield ellipsoid(0.0, (0.018, 0.006, 0.004), HAIR, BONE[f"{side}_brow"], 6)


def _limb(rings: list[Ring], upper: int, length: float) -> Mesh:
    """One skin over two segments, given in the upper one's frame with their joint this far down."""
    skin = loft(rings)
    skin.positions[skin.bones != upper, 2] += length
    return skin


def _arm(side: str, index: int, looks: Appearance) -> Mesh:
    upper, elbow, fore = (BONE[f"{side}_{part}"] for part in ("upper_arm", "elbow", "forearm"))
    rings = [
        Ring(-0.09, 0.043, 0.046, 0.0, SKIN, upper),
        Ring(-0.131, 0.044, 0.048),
        Ring(-0.175, 0.043, 0.049, 0.002),
        Ring(-0.24, 0.036, 0.038),
        Ring(-UPPER_ARM, 0.036, 0.04, 0.0, None, elbow),
        Ring(-0.322, 0.039, 0.039, 0.0, None, fore),
        Ring(-0.365, 0.042, 0.041),
        Ring(-0.45, 0.031, 0.03),
        Ring(-0.495, 0.026, 0.026),
        Ring(-0.496, 0.031, 0.031, 0.0, LIMB_COLOURS[index]),
        Ring(-0.538, 0.03, 0.03),
        Ring(-0.539, 0.023, 0.023, 0.0, SKIN),
        Ring(-0.556, 0.021, 0.021),
        Ring(-0.57, 0.004, 0.004),
    ]
    muscles = slice(2, 8)  # between the sleeve and the wrist
    rings[muscles] = _thickened(rings[muscles], looks.arms)
    return _limb(rings, upper, UPPER_ARM)


def _digit(length: float, radius: float, end_radius: float, name: str) -> Mesh:
    rings = [
        Ring(0.9 * radius, 0.003, 0.003, 0.0, CHALKED if "tip" in name else SKIN, BONE[name]),
        Ring(0.0, radius, radius * 1.08),
        Ring(-length, end_radius, end_radius),
        Ring(-length - 0.8 * end_radius, 0.003, 0.003),
    ]
    return loft(rings, 5)


def _hand(side: str) -> Iterator[Mesh]:
    hand = BONE[f"{side}_hand"]
    palm = [
        Ring(0.018, 0.004, 0.004, 0.0, SKIN, hand),
        Ring(0.0, 0.025, 0.021),
        Ring(-0.035, 0.04, 0.018),
        Ring(-0.078, 0.044, 0.014),
        Ring(-0.094, 0.034, 0.004),
    ]
    yield loft(palm, 12, 2.8)
    radii = (0.0112, 0.0104, 0.0096, 0.0088)
    for finger, (_, _, size) in zip(FINGERS, KNUCKLES, strict=True):
        for k, part in enumerate(("base", "middle", "tip")):
            yield _digit(size * PHALANGES[k], radii[k], radii[k + 1], f"{side}_{finger}_{part}")
    yield _digit(THUMB[0], 0.019, 0.012, f"{side}_thumb_base")
    yield _digit(THUMB[1], 0.012, 0.0105, f"{side}_thumb_tip")


def _leg(side: str) -> Mesh:
    thigh, knee, shank = (BONE[f"{side}_{part}"] for part in ("thigh", "knee", "shank"))
    rings = [
        Ring(0.08, 0.002, 0.002, 0.0, TROUSERS, thigh),
        Ring(0.06, 0.05, 0.058),
        Ring(0.015, 0.078, 0.088, -0.004),
        Ring(-0.07, 0.084, 0.092),
        Ring(-0.2, 0.076, 0.082, 0.002),
        Ring(-0.355, 0.059, 0.062),
        Ring(-THIGH, 0.058, 0.066, 0.0, None, knee),
        Ring(-0.485, 0.056, 0.058, 0.0, None, shank),
        Ring(-0.57, 0.057, 0.062, -0.006),
        Ring(-0.655, 0.05, 0.053, -0.004),
        Ring(-0.656, 0.055, 0.058, -0.004, CUFF),
        Ring(-0.69, 0.053, 0.056, -0.004),
        Ring(-0.691, 0.04, 0.043, -0.004, SKIN),
        Ring(-0.8, 0.028, 0.031),
        Ring(-0.87, 0.029, 0.032),
    ]
    return _limb(rings, thigh, THIGH)


def _shoe(side: str, index: int) -> Iterator[Mesh]:
    """A coloured upper with two straps, in a rubber rand that wraps the heel and the toe."""
    bone = BONE[f"{side}_foot"]
    # From heel to toe along Z, with Y downward; then laid flat.
    upper = [
        Ring(-0.056, 0.004, 0.004, 0.03, LIMB_COLOURS[FEET[index]], bone),
        Ring(-0.046, 0.027, 0.04, 0.026),
        Ring(-0.015, 0.036, 0.046, 0.02),
        Ring(0.035, 0.038, 0.043, 0.024),
        Ring(0.085, 0.042, 0.029, 0.038),
        Ring(0.135, 0.04, 0.021, 0.046),
        Ring(0.17, 0.024, 0.014, 0.052),
    ]
    rand = [
        Ring(-0.062, 0.004, 0.004, 0.045, RUBBER, bone),
        Ring(-0.05, 0.029, 0.026, 0.045),
        Ring(-0.012, 0.039, 0.014, 0.057),
        Ring(0.04, 0.038, 0.009, 0.06),
        Ring(0.1, 0.046, 0.011, 0.06),
        Ring(0.145, 0.042, 0.017, 0.054),
        Ring(0.178, 0.027, 0.017, 0.054),
        Ring(0.197, 0.003, 0.003, 0.062),
    ]
    straps = [
        [Ring(0.04, 0.04, 0.043, 0.023, WHITE, bone), Ring(0.058, 0.042, 0.038, 0.028)],
        [Ring(0.078, 0.043, 0.032, 0.034, WHITE, bone), Ring(0.094, 0.043, 0.029, 0.037)],
    ]
    for rings in (upper, rand, *straps):
        shoe = loft(rings, 10, 2.6).placed(0.0, about_x(np.pi / 2))
        # The point is at the big toe.
        shoe.positions[:, 0] += (
            (1 - 2 * index) * 0.9 * np.maximum(shoe.positions[:, 1] - 0.07, 0) ** 2
        )
        yield shoe
