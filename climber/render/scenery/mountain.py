"""A mountain's scenery. The nearby rock, the belayer and the light change during the climb."""

from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from climber.base.terms import Array, Flags
from climber.base.vectors import unit
from climber.render.characters.belayer import belayer
from climber.render.lighting import Sun
from climber.render.mesh import Mesh, merge
from climber.render.scenery import landscape
from climber.render.scenery.daylight import DUSK, EVENING, MORNING, NOON, Daylight, blended
from climber.render.scenery.goal_flag import flag
from climber.render.scenery.horizon import horizon
from climber.render.scenery.part import Part
from climber.render.scenery.quickdraws import hanger_on_rock, quickdraw
from climber.render.scenery.rock import rock_mesh
from climber.wall.model import BELAYER, Wall
from climber.wall.mountain.tiles import Key, mountain_rock

DAY = (MORNING, NOON, NOON, EVENING, DUSK)
DAY_SECONDS = 45 * 60.0  # of climbing, from the first of those to the last
PITCH_SECONDS = 200.0  # of that day, that are gone for each pitch under the start
HOURS = 90  # steps in which the light changes
SUN_PATH = ((0.95, -0.75, 0.5), (0.0, -0.8, 1.1), (-1.0, -0.7, 0.4))  # at its start, middle and end
DETAILED = 5.5  # m round what is looked at, within which the face has its ledges
KEPT = 7.0  # m, past which it loses them again
COARSENESS = 25.0  # of the massif's triangles, for its shading
EDGE = 1400.0  # m to the horizon, which must be far enough for a view from the summit
VISIBILITY = 1300.0  # m, in mountain air
CLEARING = 5  # m round the start, with no trees
TREES_BEFORE = 6.0  # m in front of the foot, of the middle of that clearing


class Hour(NamedTuple):
    """The key of the backdrop at one time of day."""

    step: int


class Stance(NamedTuple):
    """The key of the belayer at an anchor, or on the ground."""

    belay: str | None


PieceKey = Key | Hour | Stance


class MountainScenery:
    """Its ``parts`` never change. The rest comes in pieces, each of which has a key."""

    def __init__(self, wall: Wall) -> None:
        assert wall.mountain
        assert wall.spawn
        self._wall = wall
        self._rock = mountain_rock(wall.mountain.seed)
        self._head_start = PITCH_SECONDS * (wall.mountain.pitch - 1)
        self._bolts: dict[Key | None, list[Array]] = {}
        for bolt in wall.bolts:
            self._bolts.setdefault(self._rock.key_at(*bolt.point), []).append(bolt.point)
        self.piece = lru_cache(64)(self._make_piece)
        self.parts = tuple(self._still_parts())
        for key in self.keys(np.array(wall.spawn.at), 0.0, None):
            self.piece(key)

    def hour(self, seconds: float) -> Hour:
        return Hour(min(int(HOURS * (self._head_start + seconds) / DAY_SECONDS), HOURS - 1))

    def light(self, hour: Hour) -> Daylight:
        index, share = divmod(hour.step / HOURS * (len(DAY) - 1), 1)
        return blended(DAY[int(index)], DAY[int(index) + 1], share)._replace(visibility=VISIBILITY)

    def sun(self, hour: Hour) -> Sun:
        way = [np.interp(hour.step / HOURS, (0, 0.5, 1), axis) for axis in np.transpose(SUN_PATH)]
        return Sun.covering(unit(np.array(way)), self._rock.collision.vertices[::7])

    def keys(
        self, focus: Array, seconds: float, belay: str | None, *, kept: bool = False
    ) -> list[PieceKey]:
        """The pieces for a view of some place, the most urgent first.

        With ``kept`` they are all those that are not yet worth dropping.
        """
        radius = KEPT if kept else DETAILED
        return [self.hour(seconds), *self._rock.keys_near(focus, radius), Stance(belay)]

    def work_on(self, key: PieceKey) -> bool:
        """Take one step of the work that a piece rests on. Returns False if none is left."""
        return not isinstance(key, Hour | Stance) and self._rock.work_on(key)

    def _make_piece(self, key: PieceKey) -> tuple[Part, ...]:
        wall = self._wall
        if isinstance(key, Hour):
            backdrop = horizon(self.light(key))
            return (Part(replace(backdrop, positions=EDGE * backdrop.positions), shadowed=False),)
        if isinstance(key, Stance):
            anchor = next((bolt for bolt in wall.bolts if bolt.id == key.belay), None)
            if anchor is None or anchor.stance is None:
                return (Part(belayer(wall.belay, wall.belay * (0, 0, 1)), near=True),)
            hands = np.add(anchor.stance, (0, 0, BELAYER[2]))
            return (Part(belayer(hands, anchor.point), near=True),)
        tile = self._rock.tile(key)
        parts = [Part(_kept(rock_mesh(tile.rock.drawn), tile.is_own), "stone", near=True)]
        draws = [quickdraw(at, *hanger_on_rock(wall, at)) for at in self._bolts.get(key, ())]
        return (*parts, Part(merge(draws), near=True)) if draws else tuple(parts)

    def _still_parts(self) -> list[Part]:
        assert self._wall.goal
        pole, cloth = flag(self._wall.goal)
        near, far = landscape.ground(EDGE / 14, 1.03 * EDGE, NOON.grass, grassy=True)
        trees = landscape.vegetation(CLEARING, NOON).placed((0, -TREES_BEFORE, 0))
        return [
            Part(rock_mesh(self._rock.drawn, COARSENESS), "stone", near=True),
            Part(merge(pole), near=True),
            Part(merge(cloth), "chequer", near=True),
            Part(near, "grass"),
            Part(merge([trees, far]), shadowed=False),
        ]


def _kept(mesh: Mesh, triangles: Flags) -> Mesh:
    """A mesh with only some of its triangles, and the vertices that they use."""
    used, corners = np.unique(mesh.triangles[triangles], return_inverse=True)
    columns = mesh.positions[used], mesh.normals[used], mesh.colours[used], mesh.uvs[used]
    return Mesh(*columns, mesh.bones[used], corners.reshape(-1, 3))
