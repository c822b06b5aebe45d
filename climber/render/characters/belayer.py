"""Whoever holds the rope: the climber's figure in other clothes, standing and looking up."""

from dataclasses import replace

import numpy as np

from climber.base.terms import Array
from climber.base.vectors import about_x, about_z, basis, unit
from climber.render.characters import figure as parts
from climber.render.characters.face_pose import pose_face
from climber.render.characters.figure import BONE, BONES, figure
from climber.render.characters.finger_pose import digits, put_digits
from climber.render.characters.grasps import FIST
from climber.render.characters.trunk_pose import pose_trunk
from climber.render.materials.palette import LIMB_COLOURS, rgb
from climber.render.mesh import Mesh
from climber.wall.rock.mesh import normalized

HIPS = 0.925  # m over the soles
HANDS = np.array([0.0, 0.34, 1.1])  # m from the soles to where the rope is held
DYES = {
    parts.SHIRT: rgb(0xF2C230),
    parts.TROUSERS: rgb(0x4B5548),
    parts.CUFF: rgb(0x6B7566),
    parts.HAIR: rgb(0x1E1A18),
    **dict.fromkeys(LIMB_COLOURS, rgb(0x6B7280)),  # those colours mean the player's limbs
}


def belayer(hands: Array, bolt: Array) -> Mesh:
    """Facing a bolt, with both hands at the rope's end."""
    body = figure(roped=True)
    colours = body.colours.copy()
    hues = normalized(colours)
    for old, new in DYES.items():
        dyed = hues @ unit(np.array(old)) > 1 - 1e-9
        colours[dyed] = colours[dyed].sum(1, keepdims=True) / sum(old) * new
    standing = replace(body, colours=colours).posed(_bones())
    x, y, _ = bolt - hands
    axes = about_z(float(np.arctan2(x, y)))
    soles = hands - HANDS @ axes
    if abs(soles[2]) < 0.5:
        soles[2] = 0.0
    return replace(standing, bones=0 * body.bones).placed(soles, axes)


def _bones() -> Array:
    bones = np.tile(np.eye(3, 4), (len(BONES), 1, 1))

    def put(name: str, place: Array | tuple[float, ...], turn: Array | None = None) -> None:
        bones[BONE[name]] = np.column_stack([np.eye(3) if turn is None else turn, place])

    put("trunk", (0, 0, HIPS))
    put("chest", (0, 0, HIPS))
    put("head", (0, 0, HIPS + 0.6), about_x(0.55))
    pose_face(bones, 0.0, 0.0)
    put("ponytail", bones[BONE["head"]] @ (*parts.HAIR_TIE, 1))
    for hand, (side, x) in enumerate((("left", -1), ("right", 1))):
        place = np.array([0.088 * x, 0, HIPS])
        leg = basis(unit(np.array([-0.08 * x, 0, 1])), HANDS)
        put(f"{side}_thigh", place, leg)
        for part in ("knee", "shank"):
            put(f"{side}_{part}", place - parts.THIGH * leg[:, 2], leg)
        put(f"{side}_foot", place - (parts.THIGH + parts.SHANK) * leg[:, 2], about_z(-0.2 * x))
        place = parts.SHOULDER * (x, 1, 1) + (0, 0, HIPS)
        upper = basis(unit(np.array([-0.15 * x, -0.2, 1])), HANDS)
        put(f"{side}_upper_arm", place, upper)
        place = place - parts.UPPER_ARM * upper[:, 2]
        back = unit(place - HANDS - (0.02 * x, 0, 0.06 * x))
        put(f"{side}_elbow", place, basis(unit(back + upper[:, 2]), HANDS))
        put(f"{side}_forearm", place, basis(back, HANDS * (0, 0, 1)))
        palm = basis(back, np.array([-x, 0.0, 0.0]))
        put(f"{side}_hand", place := place - parts.FOREARM * back, palm)
        put_digits(bones, hand, digits(FIST.numbers(), hand))
    pose_trunk(bones, 1.0, 0.0)
    return bones
