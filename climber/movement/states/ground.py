"""Standing and running, and getting up from a landing, a fall or a muscle-up."""

from dataclasses import dataclass, field

import numpy as np

from climber.base.terms import TICK, Array
from climber.base.vectors import LEVEL, UP, at_most, clamp, interpolate, length
from climber.energy.ledger import LANDING
from climber.movement.animation.poses import AnimationPose, both, chest_twist, swinging_arms
from climber.movement.context import Context
from climber.movement.headings import heading_of, rightward
from climber.movement.motor import Size
from climber.movement.moves.crawl import Crawl
from climber.movement.moves.flight import fly
from climber.movement.moves.landing import Landing
from climber.movement.moves.leg_spring import LegSpring
from climber.movement.moves.mantle_finish import MantleFinish
from climber.movement.moves.pull_on import way_to_hold
from climber.movement.moves.running import run, top_speed
from climber.movement.moves.unhook import Unhook
from climber.movement.sensing.probes import Surface
from climber.movement.state import State

GIVE = 0.6  # of a landing's speed that the knees take. The impulse takes the rest.
MOST_GIVE = 4.5  # m/s
TURNING = 0.22  # of the way to the stick's heading that a tick takes
CROUCH_SPEEDS, CROUCHES = (0.0, 1.3, 4.0), (0.0, 0.025, 0.01)  # m/s, and m lower than standing
DOWN = (0.3, 0.55)  # m lower than standing, over which the legs lose their drive
STOOP = 2.0  # radians forward for each metre of that
MOST_STOOP = 1.1
LEANING = (0.05, 0.03)  # radians for each m/s, and for each m/s²
MOST_LEAN = 0.3  # radians, of each
LANDING_STANCE = 1.0  # of the widest, throughout, so that no foot steps while the hips are low
SITTING_BACK = 0.09  # m that the feet are further ahead in a landing, which keeps the heels down
WALL_AHEAD = (0.6, 1.6)  # m: with a wall this near, a landing stoops by the shares below
WALL_STOOPS = (0.4, 1.0)
RISEN = 0.05  # m of crouch, at which a landing is over
STEPPING_OUT = 0.22  # s
OFF_THE_FLOOR = 0.4  # m of the centre of mass, over which a limp body hangs from something
PERCHED_TICKS = 12  # at rest on the capsule, as in a gap too narrow for it


@dataclass(kw_only=True)
class Ground(State):
    name = "ground"
    legs: LegSpring = field(default_factory=LegSpring)
    touching_down: bool = False
    landing: Landing | None = None
    mantle_finish: MantleFinish | None = None
    crawl: Crawl | None = None
    unhook: Unhook | None = None
    out: Array | None = None  # the velocity of a step out of cover

    @classmethod
    def start(cls, context: Context, floor: Surface, sinking: float = 0.0) -> "Ground":
        memory = context.memory
        memory.ran_wall = memory.climbed_wall = False
        memory.course = None
        return cls(legs=LegSpring.on(context, floor, sinking))

    @classmethod
    def from_lying(cls, context: Context) -> "Ground":
        """Start to get up, crawl or unhook. Draped over a rail it has no floor, and drops off."""
        floor = context.floor
        ground = cls.start(context, floor) if floor else cls()
        if floor and Crawl.is_needed(context, floor):
            ground.crawl = Crawl()
        elif not floor or floor.distance > OFF_THE_FLOOR * context.scale:
            ground.unhook = Unhook.if_caught(context)
        if ground.crawl or ground.unhook:
            context.motor.resize(Size.LYING)
        return ground

    @classmethod
    def landed(cls, context: Context, state: State) -> "Ground | None":
        if (speed := landing_speed(context)) is None or context.floor is None:
            return cls.start(context, perch) if (perch := _perch(context, state.ticks)) else None
        ground = cls.start(context, context.floor, min(GIVE * speed, MOST_GIVE))
        context.memory.unhooks = 0
        ground.touching_down = True
        ground.landing = Landing.at(context, speed)
        return ground

    def act(self, context: Context) -> None:
        if self.mantle_finish:
            self.mantle_finish.act(context)
            if self.mantle_finish.done:
                context.find_floor()
                self.mantle_finish = None
                if context.floor:
                    self.legs = LegSpring.on(context, context.floor, -float(context.velocity[2]))
            return
        if self.unhook:
            if not self.unhook.is_over(context):
                self.unhook.act(context)
                return
            self._begin_to_rise(context)
        if self.crawl and context.floor:
            if Crawl.is_needed(context, context.floor):
                self.crawl.act(context, context.floor)
                return
            self._begin_to_rise(context)
        floor = context.floor or _perch(context, PERCHED_TICKS)
        legs = self.legs
        if floor is None:  # it has got up on something that is no floor, and falls in the next tick
            fly(context)
            return
        down = clamp((legs.sink / context.scale - DOWN[0]) / (DOWN[1] - DOWN[0]), 0, 1)
        wanted = facing = context.stick.direction * top_speed(context)
        if not length(wanted):
            wanted, facing = way_to_hold(context)
            if self.out is not None and self.ticks * TICK < STEPPING_OUT:
                wanted = self.out
        before = legs.velocity(context)
        crouch = interpolate(length(before), CROUCH_SPEEDS, CROUCHES) * context.scale
        velocity = run(before, wanted * (1 - down), context.parameters)
        impulse = LANDING if self.touching_down and not self.ticks else 0
        give = self.landing.step() if self.landing else 0.0
        velocity = legs.move(context, floor, velocity, max(crouch, give), impulse)
        if not give and legs.sink < crouch + RISEN * context.scale:
            self.landing = None

        if length(facing) and down < 1:
            context.animator.turn(heading_of(facing), TURNING)
        speeding = at_most(LEANING[1] * (velocity - before) / TICK, MOST_LEAN)
        stoop = min(MOST_STOOP, STOOP * max(0.0, legs.sink - crouch) / context.scale)
        if self.landing and (
            wall := context.probes.ray(context.head, context.facing, WALL_AHEAD[1])
        ):
            stoop *= interpolate(wall.distance, WALL_AHEAD, WALL_STOOPS)
        lean = at_most(LEANING[0] * velocity, MOST_LEAN) + speeding
        pitch = float(lean @ context.facing) + stoop
        hands = swinging_arms(length(velocity), context.animator.gait.phase)
        twist = chest_twist(length(velocity), context.animator.gait.phase)
        if self.is_recovering(context):
            hands = Landing.hands(context, floor)
        elif down:
            hands = both("prop", (0.16, 0.78, -0.47))
        elif stoop > MOST_LEAN:
            hands = both("balance", (0.31, 0.55, -0.55))
        roll = float(speeding @ rightward(context.animator.heading))
        wider = LANDING_STANCE if self.landing else down
        back = -SITTING_BACK * max(0.0, 1 - length(velocity)) if self.landing else 0.0
        surface = legs.walking_surface(context, floor, wider, back)
        context.pose(AnimationPose(hands, surface, pitch, roll, twist))

    def is_recovering(self, context: Context) -> bool:
        """Whether the climber is still low from a heavy landing."""
        return self.landing is not None and self.landing.is_deep(context, self.legs.sink)

    def _begin_to_rise(self, context: Context) -> None:
        self.crawl = self.unhook = None
        if context.floor:
            self.legs = LegSpring.on(context, context.floor)
        context.motor.resize(Size.TUCKED)

    def supported(self, context: Context) -> bool:
        return bool(
            self.mantle_finish or self.unhook or context.floor or _perch(context, PERCHED_TICKS)
        )


def landing_speed(context: Context) -> float | None:
    """The speed at which the feet meet a floor in the coming tick, if they do."""
    if (floor := context.floor) is None:
        return None
    velocity = context.velocity - context.probes.motion(floor.carrier, context.position)[0]
    speed = -float(velocity @ floor.normal / floor.normal[2])
    touching = speed >= 0 and floor.distance - speed * TICK <= context.standing
    return speed * float(floor.normal[2]) if touching else None


def _perch(context: Context, ticks: int) -> Surface | None:
    """A stand-in for a floor, where the capsule has come to rest with none under the feet."""
    contacts = context.motor.motion.contacts
    if ticks < PERCHED_TICKS or not any(contact.normal[2] > 0.01 for contact in contacts):
        return None
    carrier = context.probes.carrier(contacts[0].panel)
    if abs((context.velocity - context.probes.motion(carrier, context.position)[0])[2]) > TICK:
        return None
    push = np.sum([contact.force * contact.normal for contact in contacts], axis=0)
    if length(push * LEVEL) > push[2]:
        return None
    distance = context.standing + TICK
    return Surface(distance, context.position - distance * UP, UP, contacts[0].panel, carrier, ())
