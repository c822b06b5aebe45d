"""Standing and running, and getting up from a landing, a fall or a muscle-up."""

from dataclasses import dataclass, field

import numpy as np

from climber.base.terms import TICK, Array
from climber.energy.ledger import LANDING
from climber.movement.animation.poses import Gesture, both, swinging_arms
from climber.movement.context import Rig
from climber.movement.headings import LEVEL, UP, at_most, clamp, heading_of, length, rightward
from climber.movement.motor.flight import fly
from climber.movement.motor.leg_spring import Footing
from climber.movement.motor.motor import Size
from climber.movement.motor.running import run, top_speed
from climber.movement.moves.crawl import Crawl
from climber.movement.moves.mantle_finish import Clamber
from climber.movement.moves.pull_on import way_to_hold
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
STEPPING_OUT = 0.22  # s
OFF_THE_FLOOR = 0.4  # m of the centre of mass, over which a limp body hangs from something
PERCHED_TICKS = 12  # at rest on the hull, as in a gap too narrow for it


@dataclass(kw_only=True)
class Ground(State):
    name = "ground"
    footing: Footing = field(default_factory=Footing)
    landing: bool = False
    clamber: Clamber | None = None
    crawl: Crawl | None = None
    unhook: Unhook | None = None
    out: Array | None = None  # the velocity of a step out of cover

    @classmethod
    def start(cls, rig: Rig, floor: Surface, sinking: float = 0.0) -> "Ground":
        memory = rig.memory
        memory.ran_wall = memory.climbed_wall = False
        memory.course = None
        return cls(footing=Footing.on(rig, floor, sinking))

    @classmethod
    def from_lying(cls, rig: Rig) -> "Ground":
        """Draped over a rail, it has no floor. Then it drops off, feet first."""
        floor = rig.floor
        ground = cls.start(rig, floor) if floor else cls()
        if floor and Crawl.is_needed(rig, floor):
            ground.crawl = Crawl()
        elif not floor or floor.distance > OFF_THE_FLOOR * rig.scale:
            ground.unhook = Unhook.if_caught(rig)
        if ground.crawl or ground.unhook:
            rig.carriage.resize(Size.LYING)
        return ground

    @classmethod
    def landed(cls, rig: Rig, state: State) -> "Ground | None":
        if (speed := landing_speed(rig)) is None or rig.floor is None:
            return cls.start(rig, perch) if (perch := _perch(rig, state.ticks)) else None
        ground = cls.start(rig, rig.floor, min(GIVE * speed, MOST_GIVE))
        ground.landing = True
        return ground

    def act(self, rig: Rig) -> None:
        if self.clamber:
            self.clamber.act(rig)
            if self.clamber.share >= 1:
                rig.feel_floor()
                self.clamber = None
                if rig.floor:
                    self.footing = Footing.on(rig, rig.floor, -float(rig.velocity[2]))
            return
        if self.unhook:
            if not self.unhook.is_over(rig):
                self.unhook.act(rig)
                return
            self._begin_to_rise(rig)
        if self.crawl and rig.floor:
            if Crawl.is_needed(rig, rig.floor):
                self.crawl.act(rig, rig.floor)
                return
            self._begin_to_rise(rig)
        floor, footing = rig.floor or _perch(rig, PERCHED_TICKS), self.footing
        if floor is None:  # it has got up on something that is no floor, and falls in the next tick
            fly(rig)
            return
        down = clamp((footing.sink / rig.scale - DOWN[0]) / (DOWN[1] - DOWN[0]), 0, 1)
        wanted = facing = rig.stick.wish * top_speed(rig)
        if not wanted.any():
            wanted, facing = way_to_hold(rig)
            if self.out is not None and self.ticks * TICK < STEPPING_OUT:
                wanted = self.out
        before = footing.velocity(rig)
        crouch = float(np.interp(length(before), CROUCH_SPEEDS, CROUCHES)) * rig.scale
        velocity = run(before, wanted * (1 - down), rig.rules)
        kick = LANDING if self.landing and not self.ticks else 0
        velocity = footing.carry(rig, floor, velocity, crouch, kick)

        if facing.any() and down < 1:
            rig.puppet.turn(heading_of(facing), TURNING)
        speeding = at_most(LEANING[1] * (velocity - before) / TICK, MOST_LEAN)
        stoop = min(MOST_STOOP, STOOP * max(0.0, footing.sink - crouch) / rig.scale)
        lean = at_most(LEANING[0] * velocity, MOST_LEAN) + speeding
        pitch = float(lean @ rig.facing) + stoop
        hands = swinging_arms(length(velocity), rig.puppet.stride.phase)
        if down:
            hands = both("prop", (0.1, 0.5, -0.3))
        elif stoop > MOST_LEAN:
            hands = both("balance", (0.2, 0.35, -0.35))
        roll = float(speeding @ rightward(rig.puppet.heading))
        rig.pose(Gesture(hands, footing.tread(rig, floor, wider=down), pitch, roll))

    def _begin_to_rise(self, rig: Rig) -> None:
        self.crawl = self.unhook = None
        if rig.floor:
            self.footing = Footing.on(rig, rig.floor)
        rig.carriage.resize(Size.TUCKED)

    def supported(self, rig: Rig) -> bool:
        return bool(self.clamber or self.unhook or rig.floor or _perch(rig, PERCHED_TICKS))


def landing_speed(rig: Rig) -> float | None:
    """The speed at which the feet meet a floor in the coming tick, if they do."""
    if (floor := rig.floor) is None:
        return None
    velocity = rig.velocity - rig.senses.motion(floor.carrier, rig.position)[0]
    speed = -float(velocity @ floor.normal / floor.normal[2])
    touching = speed >= 0 and floor.distance - speed * TICK <= rig.standing
    return speed * float(floor.normal[2]) if touching else None


def _perch(rig: Rig, ticks: int) -> Surface | None:
    """A stand-in for a floor, where the hull has come to rest with none under the feet."""
    bumps = rig.carriage.motion.bumps
    if ticks < PERCHED_TICKS or not any(bump.normal[2] > 0.01 for bump in bumps):
        return None
    carrier = rig.senses.carrier(bumps[0].panel)
    if abs((rig.velocity - rig.senses.motion(carrier, rig.position)[0])[2]) > TICK:
        return None
    push = np.sum([bump.force * bump.normal for bump in bumps], axis=0)
    if length(push * LEVEL) > push[2]:
        return None
    distance = rig.standing + TICK
    return Surface(distance, rig.position - distance * UP, UP, bumps[0].panel, carrier, ())
