"""What surrounds a course of blocks: paving, and a skyline if the course has buildings."""

import math
from collections.abc import Iterator

import numpy as np

from climber.base.terms import Array
from climber.base.vectors import UP, about_z
from climber.render.materials import masonry
from climber.render.materials.palette import rgb
from climber.render.mesh import Mesh, sheet
from climber.render.scenery.blocks import BRICKS, FELT, TexturedMesh

VERGE = 9.0  # m of paving round everything
PAVING_LEVEL = -0.004  # m: just under any mats
PAVING, ASPHALT = rgb(0xB4B2AC), rgb(0x6B6F76)
TOWER_GAP = 17.0  # m from one to the next, along the ring
TOWER_DISTANCES = (38.0, 70.0)  # m beyond the paving, so that none is taken for the course
TOWER_BAYS = (3, 6)
TOWER_STOREYS = (3, 10)
MOST_TOWERS = 60
PALING = 0.45  # how far their colours go toward grey


def paving(covered: Array) -> Mesh:
    """The paved ground under some points, for the ``slabs`` texture."""
    low, high = covered.min(0) - VERGE, covered.max(0) + VERGE
    across, back = np.diag(high - low)[:2]
    uvs = np.array([low[:2], high[:2]]) / (1.5 * masonry.SLAB_REPEAT)
    return sheet((*low[:2], PAVING_LEVEL), across, back, PAVING, uvs)


def skyline(covered: Array) -> Iterator[TexturedMesh]:
    """A ring of buildings round some points."""
    random = np.random.default_rng(30)
    bay = masonry.FACADE_REPEAT / 2
    middle = (covered.min(0) + covered.max(0)) / 2 * (1, 1, 0)
    half = np.ptp(covered, axis=0) / 2 + VERGE
    count = min(round(math.tau * (half[:2].mean() + TOWER_DISTANCES[1]) / TOWER_GAP), MOST_TOWERS)
    for index in range(count):
        way = about_z(math.tau * index / count)[0]
        centre = middle + way * (half * math.sqrt(2) + random.uniform(*TOWER_DISTANCES))
        bays = random.integers(*TOWER_BAYS)
        storeys = random.integers(*TOWER_STOREYS)
        colour = np.array(BRICKS[index % len(BRICKS)]) * (1 - PALING) + PALING * 0.8
        up = storeys * bay * UP
        uvs = [(0, 0), (bays / 2, storeys / 2)]
        for quarter in range(4):
            across, back, _ = about_z(quarter * math.pi / 2) * bays * bay
            corner = centre - (across + back) / 2
            yield "facade", sheet(corner - 0.1 * UP, across, up, colour, uvs)
        yield None, sheet(corner + up - 0.1 * UP, across, back, FELT, 0.0)
