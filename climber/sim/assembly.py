"""Builds a climber's parts in a world, puts it on its start, and saves and restores it."""

import math
from typing import NamedTuple

from climber.base.terms import HANDS, LIMBS, Event
from climber.body.forearms import Forearm
from climber.body.model import BodyModel
from climber.body.ragdoll import Ragdoll, RagdollState
from climber.body.reserves import Reserves
from climber.control.controller import Controller, Tuning
from climber.control.limbs.actions import Limbs, LimbState
from climber.control.start_pose import settle, take_start
from climber.control.targets.target_pose import TargetPose, TargetState
from climber.movement.context import Context
from climber.movement.spawn import stand_at
from climber.movement.state_machine import MovementState, StateMachine
from climber.movement.states.climb import Climb
from climber.physics.world import World
from climber.sim.command_checks import check_start
from climber.sim.limb_commands import site_at
from climber.sim.settings import Settings


class ClimberState(NamedTuple):
    """Each part's whole state, as a copy."""

    ragdoll: RagdollState
    target: TargetState
    limbs: LimbState
    movement: MovementState


class Climber:
    """The body and all that controls it. It starts on the route's holds, or at the spawn."""

    def __init__(self, world: World, model: BodyModel, settings: Settings, usual: Tuning) -> None:
        """It settles under the ``usual`` tuning, so that all laws and budgets start alike."""
        body = settings.body
        self.model = model
        self.build = body.build
        self.events: list[Event] = []  # of the present tick
        self.ragdoll = Ragdoll(model, world, Reserves(model, body.endurance, body.recovery))
        self.target = TargetPose(model, world.solids)
        state = LimbState([Forearm(body.endurance, body.recovery) for _ in HANDS])
        state.chalk_dips = world.wall.route.chalk
        self.limbs = Limbs(world, self.ragdoll, self.target, state, settings.grips, self.events)
        self.controller = Controller(world, self.ragdoll, self.target, self.limbs)
        self.context = context = Context(
            world, self.ragdoll, self.target, self.limbs, settings.motor.parameters, self.events
        )
        self._qps = *self.controller.qps, self.target.ik.qp, context.rig.collider.qp
        if spawn := world.wall.spawn:
            self.machine = StateMachine(context, stand_at(context, spawn))
            context.stick.heading = spawn.heading
        else:
            self._take_start(world, usual)
            self.machine = StateMachine(context, Climb())
            x, y, _ = self.target.face[0].tolist()
            context.stick.heading = math.degrees(math.atan2(y, x))
        world.moving_panels.started = True
        self.take_qp_failure()

    def take_qp_failure(self) -> bool:
        """Whether any quadratic program has had no solution since this was last asked."""
        failed = False
        for qp in self._qps:
            if qp.failed:
                failed = True
                qp.failed = False
        return failed

    def save(self) -> ClimberState:
        return ClimberState(
            self.ragdoll.save(), self.target.save(), self.limbs.save(), self.machine.save()
        )

    def restore(self, state: ClimberState) -> None:
        self.limbs.restore(state.limbs)
        self.target.restore(state.target)
        self.ragdoll.restore(state.ragdoll)
        self.machine.restore(state.movement)

    def _take_start(self, world: World, usual: Tuning) -> None:
        placed = world.moving_panels.placed
        places = {LIMBS.index(name): place for name, place in world.wall.route.start.items()}
        for limb in map(LIMBS.index, self.model.missing):
            if limb in places:  # the other hand or foot takes its place, unless that has its own
                places.setdefault(limb ^ 1, places[limb])
        start = {
            limb: site_at(placed, place, limb)
            for limb, place in places.items()
            if LIMBS[limb] not in self.model.missing
        }
        check_start(world.wall, start)
        take_start(world.wall, start, self.ragdoll, self.target, self.limbs)
        settle(world, self.ragdoll, self.controller, usual)
