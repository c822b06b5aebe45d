"""All that the stages of one tick's control hand to each other."""

from climber.base.compiled import Struct, bools, floats, ints, pointer
from climber.base.terms import Array, Indices
from climber.body.dynamics import Posture
from climber.body.model import HINGES, Bones
from climber.control.moving_frame import Ride
from climber.control.targets.target_pose import Stance
from climber.control.whole_body.ik import Room, Wish
from climber.control.whole_body.joint_torques import Muscles
from climber.energy.joule import Account


class Intent(Struct):
    bones: Bones = pointer(Bones)
    body: Posture = pointer(Posture)
    stance: Stance = pointer(Stance)
    ride: Ride = pointer(Ride)
    account: Account = pointer(Account)
    wish: Wish = pointer(Wish)
    muscles: Muscles = pointer(Muscles)
    room: Room = pointer(Room)
    launch_room: Room = pointer(Room)

    heft: float = floats()  # the body's mass times its size, over that of a 70 kg one
    full_tone: Array = floats(HINGES)  # N·m for each radian, in a limb that hangs
    budgets: Array = floats(4)  # J, before grip, fatigue and lending
    coupling: float = floats()
    joule: bool = bools()  # whether that is the law
    delivery: int = ints()  # the value of the law's

    holding: bool = bools()  # a climber who holds nothing has no drive
    by_limbs: bool = bools()  # whether there is a drive, and it is delivered through them
    chalking: Indices = ints(2)  # ticks left
    looseness: float = floats()  # how freely the body can swing, 0 to 1
