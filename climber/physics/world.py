"""One PyBullet world: the ground, a wall's panels and rocks, and the climber."""

import weakref
from typing import NamedTuple

from climber.base.terms import GRAVITY, Array, Vector
from climber.physics.articulation import Articulation, ArticulationSpec
from climber.physics.engine import bullet
from climber.physics.error_correction import CONTACT_GAIN, JOINT_GAIN, ErrorCorrection
from climber.physics.moving_panels import MovingPanels, PanelState
from climber.physics.rock_tiles import RockTiles
from climber.physics.wall_bodies import Hit, WallBodies
from climber.wall.model import Wall
from climber.wall.mountain.tiles import mountain_rock
from climber.wall.queries.solids import Solids

SOLVER_ITERATIONS = 50  # fewer lets a loaded anchor creep
# Short steps are for blows, where it takes more to hold a light foot to its stop.
SHORT_STEP = 1 / 500  # s
SHORT_STEP_ITERATIONS = 120


class WorldState(NamedTuple):
    """All that changes in the world, besides the climber."""

    panels: PanelState
    tiles: Vector | None  # the place round which a mountain is solid


class World:
    """Owns one engine client, so that many worlds can live in one process."""

    def __init__(self, wall: Wall, climber: ArticulationSpec) -> None:
        self.wall = wall
        self.client: int = bullet.connect(bullet.DIRECT)
        self._disconnect = weakref.finalize(self, bullet.disconnect, self.client)
        self._step_seconds = 0.0
        self._gains = CONTACT_GAIN, JOINT_GAIN  # as the engine has them
        bullet.resetSimulation(bullet.RESET_USE_DISCRETE_DYNAMICS_WORLD, self.client)  # none soft
        bullet.setGravity(0, 0, -GRAVITY, physicsClientId=self.client)
        bullet.setPhysicsEngineParameter(
            deterministicOverlappingPairs=1,
            enableFileCaching=0,
            # With split impulses, a hinge knocked 2° past its limit is never pushed back.
            useSplitImpulse=0,
            physicsClientId=self.client,
        )
        self.correction = ErrorCorrection()
        self.bodies = WallBodies(self.client)
        # The order in which bodies are added sets the order of the solver's contacts.
        self.climber = Articulation(self.client, climber, self.bodies, self.correction)
        self.bodies.add_still_bodies(wall)
        self._tiles = None
        if wall.mountain and wall.spawn:
            self._tiles = RockTiles(self.client, mountain_rock(wall.mountain.seed))
            self._tiles.load(wall.spawn.at)
        self.solids = Solids(wall)
        self.moving_panels = MovingPanels(wall, self.solids, self.bodies)
        self.moves = bool(self.moving_panels.panels)

    def close(self) -> None:
        """Free the engine. Closing twice is harmless."""
        self._disconnect()
        # The engine reuses ids, so the old one may soon be another world's.
        self.client = self.bodies.client = self.climber.client = -1

    @property
    def closed(self) -> bool:
        return not self._disconnect.alive

    def step(self, seconds: float, couples: Array | None = None) -> None:
        """One physics step, under the forces applied since the last.

        ``couples`` are the N·m that the climber's muscles put on each carrier.
        """
        if self.moves:
            self.moving_panels.drive(seconds, couples)
        if (gains := self.correction.next_gains(seconds)) != self._gains:
            self._gains = contacts, joints = gains
            bullet.setPhysicsEngineParameter(
                contactERP=contacts, erp=joints, physicsClientId=self.client
            )
        if seconds != self._step_seconds:
            self._step_seconds = seconds
            iterations = SHORT_STEP_ITERATIONS if seconds < SHORT_STEP else SOLVER_ITERATIONS
            bullet.setPhysicsEngineParameter(
                fixedTimeStep=seconds, numSolverIterations=iterations, physicsClientId=self.client
            )
        if seconds != self.climber.pin_seconds:
            self.climber.set_pin_strength(seconds)
        bullet.stepSimulation(self.client)
        if self.moves:
            self.moving_panels.read(seconds)

    def end_tick(self, pose: Array, velocity: Array) -> None:
        """Update the panels' transforms, and load those near a climber in this state."""
        if self.moves:
            self.moving_panels.update_transforms()
            self.moving_panels.load_near(pose, velocity)

    def cast(self, start: Array, direction: Array, length: float) -> Hit | None:
        """The first solid along a unit direction. One that the ray starts inside does not count."""
        hit = self.bodies.cast(start, direction, length)
        nearer = self.moving_panels.cast_unloaded(start, direction, hit.distance if hit else length)
        return nearer or hit

    def load_rock_near(self, position: Array) -> None:
        """Keep a mountain solid round the climber. Call it before each tick."""
        if self._tiles:
            self._tiles.follow(position)

    def save(self) -> WorldState:
        return WorldState(self.moving_panels.save(), self._tiles.centre if self._tiles else None)

    def restore(self, state: WorldState) -> None:
        """Go back to a saved state. The climber must be placed next."""
        self.climber.pin([])  # a panel may be about to leave the engine
        self.moving_panels.restore(state.panels)
        if self._tiles and state.tiles:
            self._tiles.load(state.tiles)
