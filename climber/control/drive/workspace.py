"""The scratch data that the parts of one tick's control pass to each other."""

from climber.base.compiled import Struct, bools, floats, ints, pointer
from climber.base.terms import Array, Indices
from climber.body.dynamics import BodyState
from climber.body.model import BodyModel
from climber.body.ragdoll import Ragdoll
from climber.body.reserves import Reserves
from climber.control.targets.target_pose import TargetPose
from climber.control.whole_body.ik import IkLimits, IkTargets
from climber.control.whole_body.ik_limits import body_ik_limits, launch_ik_limits
from climber.control.whole_body.joint_torques import Muscles
from climber.control.whole_body.moving_frame import MovingFrame
from climber.energy.joule import Account
from climber.wall.queries.solids import Solids


class Workspace(Struct):
    model: BodyModel = pointer(BodyModel)
    body: BodyState = pointer(BodyState)
    target: TargetPose = pointer(TargetPose)
    moving_frame: MovingFrame = pointer(MovingFrame)
    account: Account = pointer(Account)
    reserves: Reserves = pointer(Reserves)
    ik: IkTargets = pointer(IkTargets)
    muscles: Muscles = pointer(Muscles)
    limits: IkLimits = pointer(IkLimits)
    launch_limits: IkLimits = pointer(IkLimits)

    budgets: Array = floats(4)  # J, before grip, fatigue and lending
    coupling: float = floats()
    compiled_law: bool = bools()  # whether the law runs inside ``plan_tick``
    delivery: int = ints()  # the value of the law's

    holding: bool = bools()  # a climber who holds nothing has no drive
    by_limbs: bool = bools()  # whether there is a drive, and it is delivered through them
    chalking: Indices = ints(2)  # ticks left
    lent: float = floats()  # J that the supported keyjoints lend to the abs and the back
    looseness: float = floats()  # how freely the body can swing, 0 to 1

    def __init__(self, ragdoll: Ragdoll, target: TargetPose, solids: Solids) -> None:
        model = ragdoll.model
        response = self.muscles.plan.response
        for each in (self, self.ik, response):
            each.model = model
            each.body = ragdoll.body
        self.target = target
        self.reserves = ragdoll.reserves
        self.ik.solids = solids
        self.muscles.tick_totals = ragdoll.tick_totals
        response.moving_frame = self.moving_frame
        self.limits = body_ik_limits(model)
        self.launch_limits = launch_ik_limits(model)
