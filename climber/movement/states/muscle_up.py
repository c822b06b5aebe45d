"""Pulling, and then pressing, until the chest is over an edge. The keyjoints pay for all of it."""

from dataclasses import dataclass, field

from climber.base.terms import FEET
from climber.movement.context import Context
from climber.movement.motor import Size
from climber.movement.moves.mantle_finish import MantleFinish
from climber.movement.moves.mantling import (
    FREE_WAY,
    STRETCHED,
    WAY,
    footing,
    height,
    held_edge,
    pike,
    steer,
    step_feet,
    stretch,
)
from climber.movement.sensing.edges import has_room
from climber.movement.state import State
from climber.movement.states.ground import Ground
from climber.movement.states.ledge import Ledge
from climber.movement.stick import PUSHED

# In arm's lengths of the shoulders over the hands.
LEAD = 0.15  # of the targets
FOOTLESS_LEAD = 0.4
LOCKED_OUT = 0.82
OVER = 0.38
NEARLY_OVER = 0.8  # of that, which is enough for a body that gets no higher
CHEST_UP = 0.0  # the most that arms alone can do, with no face under the edge to push on
STEPPING = (0.0, 0.2)  # the body waits at the first for the feet, which stop at the second
GAIN = 0.016  # that counts as getting somewhere

TAUT, TAUT_TICKS = 0.88, 6  # of its reach: a leg that holds the body back for so long lets go
STUCK_TICKS = 45
FEET_TICKS = 90  # that the feet have to get up the face
REST_TICKS = 40  # after a failure, before the stick tries again


@dataclass(kw_only=True)
class MuscleUp(State):
    name = "muscle_up"
    footing: float  # 0 to 1
    best: float = -1.0
    stuck: int = 0
    steps: list[int] = field(default_factory=lambda: [0] * 4)

    @property
    def footless(self) -> bool:
        return self.footing == 0

    @classmethod
    def asked(cls, context: Context, state: State) -> "MuscleUp | None":
        assert isinstance(state, Ledge)
        stick = context.stick
        state.asked = state.asked or (state.ticks > 0 and stick.pressed(0.0))
        if not (state.asked or stick.forward > PUSHED) or state.ticks < state.rest:
            return None
        edge = held_edge(context) if state.settled(context) else None
        if edge is None or not has_room(context.probes, edge):
            return None
        stick.use_press()
        return cls(footing=footing(context, edge))

    @staticmethod
    def failed(context: Context, state: State) -> Ledge | None:
        if not state.over:
            return None
        for foot in FEET:
            if context.limbs.state.aims[foot]:
                context.limbs.release(foot)
        return Ledge(rest=REST_TICKS)

    @staticmethod
    def done(context: Context, state: State) -> Ground | None:
        assert isinstance(state, MuscleUp)
        edge = held_edge(context)
        top = CHEST_UP + state.footing * (OVER - CHEST_UP)
        top *= NEARLY_OVER if state.stuck >= TAUT_TICKS else 1.0
        if edge is None or height(context, edge) < top or not context.anchors.held[:2].all():
            return None
        context.switch_to_motor(Size.TUCKED)
        ground = Ground.start(context, edge.top)
        ground.mantle_finish = MantleFinish.over(context, edge)
        return ground

    def act(self, context: Context) -> None:
        anchors = context.anchors
        edge = held_edge(context)
        if edge is None or not anchors.held[:2].all():
            self.over = True
            return
        now = height(context, edge)
        for foot in FEET:
            tied = stretch(context, foot) > (TAUT if self.stuck > TAUT_TICKS else STRETCHED)
            if anchors.held[foot] and now > 0 and tied:
                context.limbs.release(foot)
        early = now < STEPPING[1] and self.ticks < FEET_TICKS
        stepping = early and not self.footless and step_feet(context, edge, self.steps)
        if self.footless:
            pike(context, edge)
        if stepping and not anchors.held[2:].any() and now < STEPPING[0]:
            context.target.steered = False  # so that the feet can push the body off the face
            return
        lead = FOOTLESS_LEAD if self.footless else LEAD
        up = min(now + lead, max(now, STEPPING[0]) if stepping else LOCKED_OUT)
        steer(context, edge, up, FREE_WAY if self.footless else WAY)
        self.stuck = 0 if stepping or now > self.best + GAIN else self.stuck + 1
        self.best = max(self.best, now) if not self.stuck else self.best
        self.over = self.stuck > STUCK_TICKS
