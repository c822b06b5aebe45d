"""Describes a body model to the engine."""

import math

import numpy as np

from climber.base.terms import FEET, Array
from climber.body.model import BodyModel
from climber.physics.articulation import ArticulationSpec

CLOTH_FRICTION = 0.35
SHOE_FRICTION = 0.9
TEARING = 8.0  # body weights along any axis, past which a pin gives way within the step


def articulation_spec(model: BodyModel) -> ArticulationSpec:
    shoes = model.tip_links[list(FEET)]
    links = range(model.sizes.links)
    frictions = tuple(SHOE_FRICTION if link in shoes else CLOTH_FRICTION for link in links)
    strength = TEARING * model.own_weight
    return ArticulationSpec(model.sizes, _urdf(model), frictions, model.neighbours, strength)


def _urdf(model: BodyModel) -> str:
    """The merged and scaled body, for the engine to load."""

    def text(values: Array) -> str:
        return " ".join(map(repr, values.tolist()))

    lines = ['<robot name="ragdoll">']
    for link in range(model.sizes.links):
        xx, yy, zz = model.inertias[link].tolist()
        lines.append(
            f'<link name="{link}"><inertial><origin xyz="{text(model.centres[link])}"/>'
            f'<mass value="{model.masses[link]}"/>'
            f'<inertia ixx="{xx}" iyy="{yy}" izz="{zz}" ixy="0" ixz="0" iyz="0"/></inertial>'
        )
        for shape in np.flatnonzero(model.shape_links == link):
            first, second = model.shape_ends[2 * shape : 2 * shape + 2]
            x, y, z = second - first
            length = math.hypot(x, y, z)
            radius = f'radius="{model.shape_radii[shape]}"'
            form = f'capsule {radius} length="{length}"' if length else f"sphere {radius}"
            turn = f"0 {math.atan2(math.hypot(x, y), z)} {math.atan2(y, x)}"
            lines.append(
                f'<collision><origin xyz="{text((first + second) / 2)}" rpy="{turn}"/>'
                f"<geometry><{form}/></geometry></collision>"
            )
        lines.append("</link>")
        if link:
            lower, upper = model.stops[link - 1].tolist()
            lines.append(
                f'<joint name="{link}" type="revolute"><parent link="{model.parents[link]}"/>'
                f'<child link="{link}"/><origin xyz="{text(model.offsets[link])}"/>'
                f'<axis xyz="{text(model.axes[link])}"/>'
                f'<limit lower="{lower}" upper="{upper}" effort="0" velocity="100"/></joint>'
            )
    return "\n".join([*lines, "</robot>"])
