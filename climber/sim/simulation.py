"""One climber on one wall, a tick at a time."""

import copy
import math
from dataclasses import dataclass, replace
from typing import NoReturn, Self

import numpy as np

from climber.base.compiled import prepare
from climber.base.errors import InputError
from climber.base.terms import HANDS, KEYJOINTS, LIMBS, TICK, Array
from climber.body.air_drag import Draught, drag
from climber.body.anchors import Anchors
from climber.body.dynamics import totals
from climber.body.forearms import Forearm
from climber.body.model import FREEDOMS, build_skeleton
from climber.body.ragdoll import Ragdoll
from climber.control.controller import NO_SPENDING, Controller, Tuning
from climber.control.limbs.actions import Doings, Limbs
from climber.control.targets.start_pose import settle, take_start
from climber.control.targets.target_pose import Stance
from climber.energy.joule import Account
from climber.energy.laws import LAWS
from climber.energy.ledger import Ledger
from climber.movement.context import Rig
from climber.movement.sensing.sentries import Watch, head_centre
from climber.movement.spawn import stand_at
from climber.movement.state_machine import Machine, Saved
from climber.movement.states.climb import Climb
from climber.sim.belay import Belay
from climber.sim.command import Command
from climber.sim.command_checks import check_command, check_start
from climber.sim.foot_assist import AssistState, FootAssist
from climber.sim.frame import Event, Frame
from climber.sim.frame_builder import Reporter
from climber.sim.interrupts import Uninterrupted
from climber.sim.limb_commands import order_limbs, site_at
from climber.sim.settings import BodySettings, DriveSettings, Settings
from climber.sim.state import State
from climber.wall.model import Wall
from climber.wall.wind import Air

__all__ = ["Simulation", "Snapshot"]

KEY_SPEED = 0.9  # m/s: for the `force` law, a shift holds its key down for as long as this takes
_CALM = np.zeros(FREEDOMS)
_CALM.flags.writeable = False


@dataclass(frozen=True, eq=False)
class Snapshot:
    """A moment to go back to. It holds nothing of the engine's, so it can be kept or pickled."""

    frame: Frame
    _wall: Wall
    _body: BodySettings
    _motion: tuple[Array, Array]  # the body's pose and velocity
    _panels: tuple[Array, float]
    _parts: tuple[State, Doings, Anchors, dict[str, object]]
    _movement: Saved


class Simulation:
    """The climber starts settled on the route's start holds, or stands at the spawn."""

    def __init__(self, wall: Wall, settings: Settings | None = None) -> None:
        self.wall = wall
        self._settings = settings = settings or Settings()
        self._tuning, body = _tuning(settings.drive), settings.body
        prepare()
        with Uninterrupted():
            skeleton = build_skeleton(body.height, body.mass, body.build, body.span, body.muscle)
            self._ragdoll = ragdoll = Ragdoll(skeleton, wall)
            self._draught = Draught()
            self._stance = Stance(ragdoll)
            doings = Doings([Forearm(body.endurance, body.recovery) for _ in HANDS])
            self._limbs = Limbs(ragdoll, self._stance, doings, body.fingers)
            self._controller = Controller(ragdoll, self._stance, self._limbs)
            rig = Rig(ragdoll, self._stance, self._limbs, settings.motor.rules)
            if wall.spawn:
                self._machine = Machine(rig, stand_at(rig, wall.spawn))
                ragdoll.structures.started, rig.stick.heading = True, wall.spawn.heading
            else:
                self._take_start()
                self._machine = Machine(rig, Climb())
                x, y, _ = self._stance.face[0].tolist()
                rig.stick.heading = math.degrees(math.atan2(y, x))
            ledger = Ledger(sum(totals(ragdoll.bones, ragdoll.body)[2:]))
            air = Air(wall.wind) if wall.wind else None
            watch = Watch([0.0] * len(wall.sentries))
            self._state = State(ledger, np.random.default_rng(settings.seed), air, watch)
            self._state.progress.start_height = totals(ragdoll.bones, ragdoll.body)[0][2]
            self._belay = Belay(wall, self._machine) if wall.bolts else None
            self._reporter, budgets = (
                Reporter(self._machine, self._belay),
                self._controller.budgets(self._tuning),
            )
            self._frame = self._reporter.report(self._state, budgets, _CALM)
            self._start = self.snapshot()
            self.reset()  # so that a fresh world and a reset one have the same past

    @property
    def frame(self) -> Frame:
        """The latest frame."""
        return self._frame

    @property
    def settings(self) -> Settings:
        """May be replaced between ticks, all but the body, of which only the fingers may."""
        return self._settings

    @settings.setter
    def settings(self, settings: Settings) -> None:
        if not _same_but_fingers(settings.body, self._settings.body):
            raise InputError("body: a different body needs a new Simulation")
        if settings.body.fingers != self._settings.body.fingers:
            self._limbs.change_fingers(settings.body.fingers)
        self._settings, self._tuning = settings, _tuning(settings.drive)
        self._machine.rig.rules = settings.motor.rules

    def step(self, command: Command | None = None) -> Frame:
        """Advance one tick."""
        self._check_open()
        if command is not None and not check_command(command, self.wall):
            command = None
        state, ragdoll, limbs, machine = self._state, self._ragdoll, self._limbs, self._machine
        rig, tiring, belay = machine.rig, self._settings.fatigue.enabled, self._belay
        with Uninterrupted():
            command = self._with_assist(command)
            limbs.events.clear()
            program = self._stance.wish.program  # which every part of the tick shares
            program.failed = False
            outside = wind = self._drag(state.air) if state.air else _CALM
            if command is None:
                rig.stick.hear(None, None, (0.0, 0.0), False, False)
            else:
                self._obey(command)
                if any(command.push):
                    outside = wind.copy()
                    outside[:3] += np.array(command.push) / TICK
            rig.limp, rig.outside = state.limp, outside[:3]
            if belay:
                belay.before_tick(state.lead, command is not None and bool(command.clip))
            machine.step()
            if rig.carried:
                account = NO_SPENDING
                limbs.rest(tiring)
            else:
                if belay:
                    belay.tie_in(state.lead)
                account = self._use_muscles(outside)
                limbs.after_tick(tiring)
                machine.after_muscles()
            if belay:
                belay.after_tick(state.lead, state.ledger)
            state.tick += 1
            state.qp_failures += program.failed
            spent = sum(account.cancel.tolist()) + sum(account.pursue.tolist())
            state.ledger.book(ragdoll.readings.work, spent)
            if any(rig.carriage.work):
                state.ledger.book_on_foot(rig.carriage.work)
                rig.carriage.work = [0.0] * 4
            self._judge()
            self._frame = self._reporter.report(state, account, wind)
        return self._frame

    @property
    def script_position(self) -> object:
        """Where a ``ScriptPlayer`` keeps its place, so that snapshots keep it too."""
        return self._state.script_position

    @script_position.setter
    def script_position(self, position: object) -> None:
        self._state.script_position = position

    def add_event(self, event: Event) -> None:
        """Add an event of a script's to the latest frame."""
        self._frame = replace(self._frame, events=(*self._frame.events, event))

    def snapshot(self) -> Snapshot:
        """Everything that changes from tick to tick. The settings are not in it."""
        ragdoll, structures = self._ragdoll, self._ragdoll.structures
        motion = ragdoll.body.pose.copy(), ragdoll.body.velocity.copy()
        panels = structures.state.copy(), structures.time
        parts = copy.deepcopy(
            (self._state, self._limbs.doings, ragdoll.anchors, self._stance.save())
        )
        body, movement = self._settings.body, self._machine.save()
        return Snapshot(self._frame, self.wall, body, motion, panels, parts, movement)

    def restore(self, snapshot: Snapshot) -> Frame:
        """Go back to a snapshot of any simulation with the same wall and body, fingers aside."""
        self._check_open()
        same_wall = snapshot._wall is self.wall or snapshot._wall == self.wall
        if not same_wall or not _same_but_fingers(snapshot._body, self._settings.body):
            raise InputError("this snapshot is of a different wall or body")
        with Uninterrupted():
            self._state, doings, anchors, stance = copy.deepcopy(snapshot._parts)
            self._limbs.resume(doings)
            self._stance.load(stance)
            self._ragdoll.structures.place(*snapshot._panels)
            self._ragdoll.place(*snapshot._motion, anchors)
            self._machine.load(snapshot._movement)
            if snapshot._body.fingers != self._settings.body.fingers:
                self._limbs.change_fingers(self._settings.body.fingers)
            self._frame = snapshot.frame
        return self._frame

    def reset(self) -> Frame:
        """Go back to the start."""
        return self.restore(self._start)

    def close(self) -> None:
        """Free the engine. Closing twice is harmless."""
        self._ragdoll.world.close()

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
        if self._ragdoll.world.closed:
            raise RuntimeError("this simulation is closed")

    def _take_start(self) -> None:
        wall, ragdoll = self.wall, self._ragdoll
        start = {
            LIMBS.index(name): site_at(ragdoll.structures.placed, place, LIMBS.index(name))
            for name, place in wall.route.start.items()
        }
        check_start(wall, start)
        take_start(wall, start, ragdoll, self._stance, self._limbs)
        settle(ragdoll, self._controller, _tuning(DriveSettings()))

    def _with_assist(self, command: Command | None) -> Command | None:
        """The command, with the foot assist's step added if that is on and has one."""
        state = self._state
        if command is not None and command.assist is not None:
            state.assist = (state.assist or AssistState()) if command.assist else None
        if state.assist is None:
            return command
        return FootAssist(self.wall, self._settings.body, state.assist).add_step(
            self._frame, command
        )

    def _use_muscles(self, outside: Array) -> Account:
        if self._state.limp or self._machine.stunned:
            return self._controller.go_limp(outside)
        return self._controller.climb(self._tuning, self._key(), outside)

    def _judge(self) -> None:
        state, wall, machine, events = self._state, self.wall, self._machine, self._limbs.events
        if wall.sentries and state.progress.outcome == "unfinished":
            parts = np.array([head_centre(self._ragdoll), machine.rig.position])
            if state.watch.look(machine.rig.senses, wall.sentries, state.tick * TICK, parts):
                events.append(Event("seen"))
        if state.progress.judge(wall, machine, state.watch.seen):
            events.append(Event(state.progress.outcome))
            if state.progress.outcome == "fell":
                machine.stun()

    def _obey(self, command: Command) -> None:
        state, limbs, stance, rig = self._state, self._limbs, self._stance, self._machine.rig
        rig.stick.hear(command.move, command.look, command.turn, command.jump, command.pull_on)
        if command.limp is not None and command.limp != state.limp:
            state.limp = bool(command.limp)
            limbs.relax()
            stance.adopt(self._ragdoll.body.pose)
        for name in command.release:
            limbs.release(LIMBS.index(name))
        if state.limp or self._machine.stunned:
            return
        if rig.carried:  # a hook would move the point that a foot stands on
            command = replace(command, hook={})
        order_limbs(command, limbs, self._ragdoll.structures.placed)
        if any(command.shift) and self._ragdoll.anchors.held.any() and not limbs.doings.dyno:
            limbs.tell_stance()
            stance.shift(shift := np.array(command.shift, dtype=float))
            state.key = shift @ stance.face

    def _drag(self, air: Air) -> Array:
        """The wind's generalised force."""
        air.blow(self._state.random)
        return drag(self._ragdoll.bones, self._ragdoll.body, self._draught, air.velocity)

    def _key(self) -> Array:
        """The direction of the key that is down in this tick."""
        left = self._state.key
        if (length := math.hypot(*left.tolist())) < 1e-9:
            return _CALM[:3]
        self._state.key = left * max(0.0, 1 - KEY_SPEED * TICK / length)
        return left / length


def _same_but_fingers(one: BodySettings, other: BodySettings) -> bool:
    return one == other or replace(one, fingers=other.fingers) == other


def _tuning(drive: DriveSettings) -> Tuning:
    own = [getattr(drive, keyjoint) for keyjoint in KEYJOINTS]
    budgets = [drive.budget if k.budget is None else k.budget for k in own]
    shares = [drive.cancel_share if k.cancel_share is None else k.cancel_share for k in own]
    return Tuning(
        LAWS[drive.law], np.array(budgets, float), np.array(shares, float), drive.coupling
    )
