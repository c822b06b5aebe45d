"""Keeps the tiles of a mountain that are near the climber in the engine."""

import math

import numpy as np

from climber.base.terms import Array, Vector
from climber.physics.engine import bullet
from climber.physics.mesh_body import MeshShape, add_mesh, add_shape, mesh_shape
from climber.wall.mountain.plan import HALF_WIDTH
from climber.wall.mountain.tiles import Key, MountainRock
from climber.wall.rock.mesh import TriangleMesh, compact

SOLID = 2.3  # m round the place where they were chosen, within which tiles are in the engine
STRAY = 0.7  # m that the climber goes from there before they are chosen again
AHEAD = 4.0  # m, within which they are made ready
PACE = 4  # ticks between two steps of that work, so that no frame has more than one or two
OFF_FACE = HALF_WIDTH - 0.7  # m to each side, past which the massif is solid


class RockTiles:
    """Which tiles are in the engine depends only on ``centre``, which a snapshot keeps."""

    def __init__(self, client: int, rock: MountainRock) -> None:
        self._client = client
        self._rock = rock
        self._shapes: dict[Key, MeshShape] = {}  # the engine cannot free one that has been used
        self._bodies: dict[Key, int] = {}
        self._waiting: list[Key] = []  # to be made ready, the nearest last
        self._ticks = 0
        self.centre: Vector = (math.inf, math.inf, math.inf)
        vertices, faces = rock.collision
        x, y, _ = vertices[faces].mean(axis=1).T
        # In three parts, or the body would always be within the bounds of one.
        for part in (x < -OFF_FACE, x > OFF_FACE, (np.abs(x) <= OFF_FACE) & (y > rock.back_y)):
            add_mesh(client, *compact(TriangleMesh(vertices, faces[part])))

    def follow(self, position: Array) -> None:
        """Call it once a tick."""
        x, y, z = position.tolist()
        if math.dist((x, y, z), self.centre) > STRAY:
            self.load((x, y, z))
        self._ticks += 1
        if self._waiting and not self._ticks % PACE:
            self._work_ahead()

    def load(self, centre: Vector) -> None:
        """Put the tiles round a place into the engine, and no others."""
        self.centre = centre
        self._waiting = self._rock.keys_near(np.array(centre), AHEAD)[::-1]
        wanted = sorted(self._rock.keys_near(np.array(centre), SOLID))
        if wanted == list(self._bodies):
            return
        # All are added afresh, as their order sets the order of the solver's contacts.
        for body in self._bodies.values():
            bullet.removeBody(body, self._client)
        self._bodies = {}
        for key in wanted:
            self._bodies[key] = add_shape(self._client, self._shape(key))

    def _work_ahead(self) -> None:
        """One step: a tile's points, or its search tree, or its shape."""
        if not self._rock.work_on(self._waiting[-1]):
            self._shape(self._waiting.pop())

    def _shape(self, key: Key) -> MeshShape:
        if key not in self._shapes:
            self._shapes[key] = mesh_shape(self._client, *self._rock.tile(key).mesh)
        return self._shapes[key]
