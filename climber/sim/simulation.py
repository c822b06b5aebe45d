"""One climber on one wall, a tick at a time."""

from dataclasses import dataclass, replace
from typing import NoReturn, Self

import numpy as np

from climber.base.compiled import prepare
from climber.base.errors import InputError
from climber.base.terms import KEYJOINTS
from climber.body.engine_spec import articulation_spec
from climber.control.controller import Tuning
from climber.energy.laws import known_laws
from climber.physics.world import World, WorldState
from climber.sim.assembly import Climber, ClimberState
from climber.sim.command import Command
from climber.sim.command_checks import check_command
from climber.sim.frame import Event, Frame
from climber.sim.interrupts import Uninterrupted
from climber.sim.setting_groups.body import BodySettings
from climber.sim.settings import Settings
from climber.sim.state import RunState
from climber.sim.tick import Ticker
from climber.wall.model import Wall

__all__ = ["Simulation", "Snapshot"]

# Compiled code that only some walls start with, by the start of its full name.
ON_FOOT = ("climber.movement", "climber.control.drive.planning.plan_limp_tick")
MOVING_PANELS = (
    "climber.physics.moving_panels",
    "climber.control.whole_body.moving_frame",
    "climber.control.targets.panel_motion",
)
WIND = ("climber.body.air_drag",)


@dataclass(frozen=True, eq=False)
class Snapshot:
    """A moment to go back to. It holds nothing of the engine's, so it can be kept or pickled.

    Each part keeps all that changes in one object or block of memory, which is copied whole.
    """

    frame: Frame
    _wall: Wall
    _body: BodySettings
    _run: RunState
    _world: WorldState
    _climber: ClimberState


class Simulation:
    """The climber starts settled on the route's start holds, or stands at the spawn."""

    def __init__(self, wall: Wall, settings: Settings | None = None) -> None:
        settings = (settings or Settings()).on(wall)
        self.wall = wall = settings.vary(wall)
        tuning = _tuning(settings)
        model = settings.body.make_model()
        prepare(model.sizes, later=_unused_at_first(wall))
        with Uninterrupted():
            self._world = World(wall, articulation_spec(model))
            self._climber = Climber(self._world, model, settings, _tuning(Settings()))
            self._ticker = Ticker(self._world, self._climber, settings, tuning)
            self._frame = self._ticker.first_frame()
            self._start = self.snapshot()
            self.reset()  # so that a fresh world and a reset one have the same past

    @property
    def frame(self) -> Frame:
        """The latest frame."""
        return self._frame

    @property
    def settings(self) -> Settings:
        """May be replaced between ticks, but for the wall, the grip and the body, fingers aside."""
        return self._ticker.settings

    @settings.setter
    def settings(self, settings: Settings) -> None:
        settings = settings.on(self.wall)
        if not _same_but_fingers(settings.body, self.settings.body):
            raise InputError("body: a different body needs a new Simulation")
        if (settings.wall, settings.grip) != (self.settings.wall, self.settings.grip):
            raise InputError("a different wall or grip model needs a new Simulation")
        if settings.body.fingers != self.settings.body.fingers:
            self._climber.limbs.change_fingers(settings.body.fingers)
        self._ticker.tuning = _tuning(settings)
        self._ticker.settings = settings
        self._climber.context.parameters = settings.motor.parameters

    def step(self, command: Command | None = None) -> Frame:
        """Advance one tick."""
        self._check_open()
        if command is not None and not check_command(command, self.wall):
            command = None
        with Uninterrupted():
            self._frame = self._ticker.advance(command, self._frame)
        return self._frame

    @property
    def script_position(self) -> object:
        """Where a ``ScriptPlayer`` keeps its place, so that snapshots keep it too."""
        return self._ticker.state.script_position

    @script_position.setter
    def script_position(self, position: object) -> None:
        self._ticker.state.script_position = position

    def add_event(self, event: Event) -> None:
        """Add an event of a script's to the latest frame."""
        self._frame = replace(self._frame, events=(*self._frame.events, event))

    def snapshot(self) -> Snapshot:
        """Everything that changes from tick to tick. The settings are not in it."""
        states = self._ticker.state.copy(), self._world.save(), self._climber.save()
        return Snapshot(self._frame, self.wall, self.settings.body, *states)

    def restore(self, snapshot: Snapshot) -> Frame:
        """Go back to a snapshot of any simulation with the same wall and body, fingers aside."""
        self._check_open()
        body = self.settings.body
        same_wall = snapshot._wall is self.wall or snapshot._wall == self.wall
        if not same_wall or not _same_but_fingers(snapshot._body, body):
            raise InputError("this snapshot is of a different wall or body")
        with Uninterrupted():
            self._ticker.state = snapshot._run.copy()
            self._world.restore(snapshot._world)
            self._climber.restore(snapshot._climber)
            if snapshot._body.fingers != body.fingers:
                self._climber.limbs.change_fingers(body.fingers)
            self._frame = snapshot.frame
        return self._frame

    def reset(self) -> Frame:
        """Go back to the start."""
        return self.restore(self._start)

    def close(self) -> None:
        """Free the engine. Closing twice is harmless."""
        self._world.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __reduce__(self) -> NoReturn:
        raise TypeError(
            "a Simulation owns its engine, so it cannot be copied or pickled; "
            "restore its snapshot() in a new Simulation(wall, settings)"
        )

    def _check_open(self) -> None:
        if self._world.closed:
            raise RuntimeError("this simulation is closed")


def compile_simulation(body: BodySettings | None = None) -> None:
    """Load or compile all the compiled code imported so far, for a body or the default one.

    One process on a machine compiles, while the others wait for it.
    """
    prepare((body or BodySettings()).make_model().sizes)


def _unused_at_first(wall: Wall) -> tuple[str, ...]:
    parts = ((wall.spawn, ON_FOOT), (wall.moves, MOVING_PANELS), (wall.wind, WIND))
    return tuple(name for is_used, names in parts if not is_used for name in names)


def _same_but_fingers(one: BodySettings, other: BodySettings) -> bool:
    return one == other or replace(one, fingers=other.fingers) == other


def _tuning(settings: Settings) -> Tuning:
    drive = settings.drive
    own = [getattr(drive, keyjoint) for keyjoint in KEYJOINTS]
    budgets = [drive.budget if k.budget is None else k.budget for k in own]
    shares = [drive.cancel_share if k.cancel_share is None else k.cancel_share for k in own]
    law = known_laws()[drive.law]
    return Tuning(
        law,
        np.array(budgets, float),
        np.array(shares, float),
        drive.coupling,
        settings.physics.steps,
    )
