"""One tick of the muscles: from targets and aims, through the drive law, to the physics steps."""

from dataclasses import dataclass

from climber.base.terms import TICK, Array
from climber.body.anchors import joint_gap
from climber.body.ragdoll import Ragdoll
from climber.body.rope import RopeSpan
from climber.control.drive.law_inputs import fill_law_inputs, find_budgets
from climber.control.drive.planning import plan_limp_tick, plan_tick
from climber.control.drive.workspace import Workspace
from climber.control.limbs.actions import Limbs
from climber.control.targets.panel_motion import move_targets_with_panels
from climber.control.targets.target_pose import TargetPose
from climber.control.targets.update import update_target_pose
from climber.control.whole_body.ik import query_rocks
from climber.control.whole_body.joint_torques import compute_torques
from climber.control.whole_body.moving_frame import update_moving_frame
from climber.control.whole_body.substeps import steps_to_take
from climber.energy.joule import Account, pool
from climber.energy.laws import Delivery, Joints, Law, Moment
from climber.physics.world import World

NO_SPENDING = Account()
_OVERWRITE = Delivery.OVERWRITE


@dataclass(frozen=True, eq=False)
class Tuning:
    """The settings of the drive and the physics, as the controller needs them."""

    law: Law
    budgets: Array
    shares: Array
    coupling: float
    steps: int  # in a calm tick


class Controller:
    """Plans the muscles' forces and carries them out. It keeps nothing from tick to tick."""

    def __init__(self, world: World, ragdoll: Ragdoll, target: TargetPose, limbs: Limbs) -> None:
        self._world = world
        self._ragdoll = ragdoll
        self._target = target
        self._limbs = limbs
        self._tuning: Tuning | None = None
        self._workspace = Workspace(ragdoll, target, world.solids)
        self._muscles = self._workspace.muscles
        self._limits = self._muscles.plan.response.limits
        self.qps = self._workspace.ik.qp, self._muscles.plan.qp

    def go_limp(self, tuning: Tuning, outside: Array, rope: RopeSpan | None = None) -> Account:
        """One tick with every muscle off. ``outside`` is the force of wind and pushes."""
        self._muscles.actuation.outside[:] = outside
        query_rocks(self._workspace.ik)
        self._take_steps(plan_limp_tick(self._workspace, self._ragdoll.anchors), tuning, rope)
        return NO_SPENDING

    def climb(
        self, tuning: Tuning, moment: Moment, outside: Array, rope: RopeSpan | None = None
    ) -> Account:
        """One tick with the muscles on. The next one overwrites the account that it returns."""
        workspace = self._workspace
        if tuning is not self._tuning:
            self._tune(tuning)
        self._update_targets()
        self._ask_law(tuning.law, moment)
        self._muscles.actuation.outside[:] = outside
        query_rocks(workspace.ik)
        steps = plan_tick(workspace, self._ragdoll.anchors)
        overwrite = tuning.law.delivery is _OVERWRITE and workspace.holding
        self._take_steps(steps, tuning, rope, overwrite)
        return workspace.account

    def budgets(self, tuning: Tuning) -> Account:
        """An account of what each keyjoint has just now, after grip, fatigue and lending."""
        self._tune(tuning)
        find_budgets(self._workspace, self._ragdoll.anchors)
        return Account(budgets=self._workspace.account.budgets)

    def _tune(self, tuning: Tuning) -> None:
        self._tuning = tuning
        workspace = self._workspace
        workspace.budgets = tuning.budgets
        workspace.coupling = tuning.coupling
        workspace.compiled_law = tuning.law.compiled
        workspace.delivery = tuning.law.delivery.value
        workspace.account.shares = tuning.shares

    def _update_targets(self) -> None:
        ragdoll = self._ragdoll
        frame = self._workspace.moving_frame
        self._limbs.before_tick()
        if self._world.moves:
            update_moving_frame(frame, self._world.moving_panels, ragdoll.meter)
        update_target_pose(self._target, ragdoll.body, frame, self._limbs.flying)

    def _ask_law(self, law: Law, moment: Moment) -> None:
        """Fill in the law's inputs. A Python law answers here, a compiled one in ``plan_tick``."""
        workspace = self._workspace
        limbs = self._limbs.state
        left, right = limbs.chalking
        fill_law_inputs(workspace, self._ragdoll.anchors, left, right)
        dyno = limbs.dyno
        launch = dyno.wanted(self._ragdoll, self._target, self._limbs.placed) if dyno else None
        if launch is not None:
            workspace.account.launching = True
            pool(workspace.account.budgets, workspace.coupling)
            workspace.account.launch = launch - workspace.moving_frame.keyjoints
        if not law.compiled and workspace.holding:
            law.answer(workspace.account, self._joints(), moment)

    def _joints(self) -> Joints:
        ragdoll = self._ragdoll
        order = ragdoll.model.frame_hinges
        return Joints(
            ragdoll.model.joint_names,
            ragdoll.body.pose[7 + order],
            ragdoll.body.velocity[6 + order],
            ragdoll.tick_totals.torques[order],
        )

    def _take_steps(
        self, planned: int, tuning: Tuning, rope: RopeSpan | None, overwrite: bool = False
    ) -> None:
        """The tick's physics steps. Each applies the forces, steps the world and measures."""
        world = self._world
        ragdoll = self._ragdoll
        muscles = self._muscles
        actuation = muscles.actuation
        steps = steps_to_take(planned, world.correction.overlap, tuning.steps)
        seconds = TICK / steps
        wrists = self._limits.wrist > 0
        reacts = wrists and world.moves
        outside = muscles.pushed or rope is not None
        world.correction.joint_gap = joint_gap(ragdoll.anchors, ragdoll.meter)
        for left in range(steps, 0, -1):
            if overwrite:
                ragdoll.overwrite_velocity(muscles.plan.response.wanted)
            compute_torques(muscles, seconds, left)
            if rope:
                rope.apply(ragdoll.body, actuation)
            ragdoll.apply(actuation, wrists, outside)
            world.step(seconds, ragdoll.wrist_reactions(actuation) if reacts else None)
            ragdoll.measure(actuation, seconds)
            if rope:
                rope.measure(ragdoll.body, actuation, seconds)
        if world.moves:
            world.end_tick(ragdoll.body.pose, ragdoll.body.velocity)
            ragdoll.follow_panels()
            move_targets_with_panels(self._target, ragdoll.anchors, ragdoll.meter)
