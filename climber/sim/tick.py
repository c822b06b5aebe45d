"""One tick of a simulation, in three stages: apply the input, step the physics, measure."""

import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from climber.base.declarations import declared
from climber.base.terms import LIMBS, TICK, Array, Event
from climber.body.air_drag import AirDrag
from climber.body.dynamics import totals
from climber.body.rope import RopeSpan
from climber.control.controller import NO_SPENDING, Tuning
from climber.control.targets.posture import set_twist
from climber.control.targets.shifting import shift_targets
from climber.energy.joule import Account
from climber.energy.laws import Moment
from climber.energy.ledger import MET, Ledger
from climber.movement.sensing.sentries import SentryAlarms
from climber.physics.world import World
from climber.sim.assembly import Climber
from climber.sim.belay import Belay, NoBelay
from climber.sim.command import Command
from climber.sim.fatigue_model import apply_fatigue_model, reserves_of
from climber.sim.foot_assist import AssistState, FootAssist
from climber.sim.frame import Frame, read_only
from climber.sim.frame_builder import FrameBuilder
from climber.sim.limb_commands import order_limbs
from climber.sim.setting_groups.models import FatigueSettings
from climber.sim.settings import Settings
from climber.sim.state import RunState
from climber.wall.wind import GustyWind

KEY_SPEED = 0.9  # m/s: for the `force` law, a shift holds its key down for as long as this takes
_NO_KEY = read_only(np.zeros(3))


class Loads(NamedTuple):
    """What acts on the body from outside in one tick, as generalised forces."""

    wind: Array
    outside: Array  # the wind and any push


class Motion(NamedTuple):
    """What the physics steps of one tick leave to be booked."""

    account: Account
    rope: RopeSpan | None


class Ticker:
    """Advances a world and its climber. All that it remembers between ticks is in ``state``."""

    def __init__(self, world: World, climber: Climber, settings: Settings, tuning: Tuning) -> None:
        wall = world.wall
        self.settings = settings
        self.tuning = tuning
        self._world = world
        self._climber = climber
        self._belay = Belay(wall, climber.machine) if wall.bolts else NoBelay()
        self._drag = AirDrag(climber.model)
        self._frames = FrameBuilder(world, climber, self._belay)
        no_force = read_only(np.zeros(climber.model.sizes.dofs))
        self._calm = Loads(no_force, no_force)
        start = totals(climber.model, climber.ragdoll.body)
        self.state = RunState(
            Ledger(start.kinetic + start.potential),
            np.random.default_rng(settings.seed),
            GustyWind(wall.wind) if wall.wind else None,
            SentryAlarms([0.0] * len(wall.sentries)),
        )
        self.state.progress.start_height = start.com[2]

    def first_frame(self) -> Frame:
        budgets = self._climber.controller.budgets(self.tuning)
        return self._frames.build(self.state, budgets, self._calm.wind)

    def advance(self, command: Command | None, last: Frame) -> Frame:
        """One tick. ``command`` has been checked, and None is the empty one."""
        self._world.load_rock_near(last.com)
        loads = self._apply(command, last)
        motion = self._step_with_own_fatigue(loads)
        return self._measure(motion, loads)

    # Apply

    def _apply(self, command: Command | None, last: Frame) -> Loads:
        """Pass the command to the limbs, the stick and the belayer, and find the outside forces."""
        state = self.state
        context = self._climber.context
        self._climber.events.clear()
        command = self._with_assist(command, last)
        loads = self._wind()
        if command is None:
            context.stick.update(None, None, (0.0, 0.0), False, False)
        else:
            self._obey(command)
            loads = _with_push(loads, command)
        context.limp = state.limp
        context.outside = loads.outside[:3]
        self._belay.before_tick(state.belay, command is not None and command.clip)
        return loads

    def _with_assist(self, command: Command | None, last: Frame) -> Command | None:
        """The command, with the foot assist's step added if that is on and has one."""
        state = self.state
        if command is not None and command.assist is not None:
            state.assist = (state.assist or AssistState()) if command.assist else None
        if state.assist is None:
            return command
        sizes = self._climber.model.sizes
        assist = FootAssist(self._world.wall, self.settings, sizes, state.assist)
        return assist.add_step(last, command)

    def _wind(self) -> Loads:
        if (air := self.state.air) is None:
            return self._calm
        air.step(self.state.random, self._climber.ragdoll.body.pose.item(2))
        drag = self._drag.force_on(self._climber.ragdoll.body, air.velocity)
        return Loads(drag, drag)

    def _obey(self, command: Command) -> None:
        state = self.state
        climber = self._climber
        limbs = climber.limbs
        target = climber.target
        stick = climber.context.stick
        stick.update(command.move, command.look, command.turn, command.jump, command.pull_on)
        if command.limp is not None and command.limp != state.limp:
            state.limp = bool(command.limp)
            limbs.relax()
            target.adopt(climber.ragdoll.body.pose)
        for name in command.release:
            limbs.drop(LIMBS.index(name))
        if command.twist is not None:
            set_twist(
                target, None if isinstance(command.twist, str) else math.radians(command.twist)
            )
        if state.limp or climber.machine.stunned:
            return
        if command.hook and climber.context.carried:  # it would move where a foot stands
            command = replace(command, hook={})
        order_limbs(command, limbs, limbs.placed)
        if any(command.shift) and climber.ragdoll.anchors.held.any() and not limbs.state.dyno:
            shift = np.array(command.shift, dtype=float)
            limbs.update_targets()
            shift_targets(target, shift)
            state.key = shift @ target.face

    # Step

    def _step_with_own_fatigue(self, loads: Loads) -> Motion:
        fatigue = self.settings.fatigue
        if fatigue.model == FatigueSettings.model or not fatigue.enabled:
            return self._step(loads)
        before = reserves_of(self._climber)
        motion = self._step(loads)
        model = declared("fatigue")[fatigue.model]
        memory = self.state.memories.setdefault(("fatigue model", fatigue.model), {})
        apply_fatigue_model(model, self._climber, before, self.state.tick * TICK, memory)
        return motion

    def _step(self, loads: Loads) -> Motion:
        """Let the state machine act. Then, unless the on-foot motor has the body, the muscles."""
        climber = self._climber
        tiring = self.settings.fatigue.enabled
        climber.machine.step()
        if climber.context.carried:
            climber.limbs.rest(tiring)
            return Motion(NO_SPENDING, None)
        rope = self._belay.span(self.state.belay)
        if self.state.limp or climber.machine.stunned:
            account = climber.controller.go_limp(self.tuning, loads.outside, rope)
        else:
            memory = self.state.memories.setdefault(("law", self.settings.drive.law), {})
            moment = Moment(self._key(), self.state.tick * TICK, memory)
            account = climber.controller.climb(self.tuning, moment, loads.outside, rope)
        climber.limbs.after_tick(tiring)
        climber.machine.after_muscles()
        return Motion(account, rope)

    def _key(self) -> Array:
        """The direction of the key that is down in this tick, which the `force` law pushes in."""
        left = self.state.key
        if (length := math.hypot(*left.tolist())) < 1e-9:
            return _NO_KEY
        self.state.key = left * max(0.0, 1 - KEY_SPEED * TICK / length)
        return left / length

    # Measure

    def _measure(self, motion: Motion, loads: Loads) -> Frame:
        """Book the tick's work, judge the climb, and build the frame."""
        state = self.state
        climber = self._climber
        account = motion.account
        self._belay.after_tick(state.belay, motion.rope, state.ledger)
        state.tick += 1
        state.qp_failures += climber.take_qp_failure()
        spent = sum(account.cancel.tolist()) + sum(account.pursue.tolist())
        done = climber.ragdoll.tick_totals
        state.ledger.book(done.work, spent, done.metabolic + MET * climber.model.own_mass * TICK)
        if any(climber.context.motor.work):
            state.ledger.book_on_foot(climber.context.motor.take_work())
        self._judge()
        return self._frames.build(state, account, loads.wind)

    def _judge(self) -> None:
        state = self.state
        climber = self._climber
        wall = self._world.wall
        if wall.sentries and state.progress.outcome == "unfinished":
            context = climber.context
            parts = np.array([context.head, context.position])
            if state.alarms.look(context.probes, wall.sentries, state.tick * TICK, parts):
                climber.events.append(Event("seen"))
        if state.progress.judge(wall, climber.machine, state.alarms.seen):
            climber.events.append(Event(state.progress.outcome))
            if state.progress.outcome == "fell":
                climber.machine.stun()


def _with_push(loads: Loads, command: Command) -> Loads:
    if not any(command.push):
        return loads
    outside = loads.wind.copy()
    outside[:3] += np.array(command.push) / TICK
    return Loads(loads.wind, outside)
