"""Hanging from a top edge, with the feet on the face if there is one, and shimmying along it."""

import math
from dataclasses import dataclass, field

import numpy as np

from climber.base.terms import HANDS
from climber.base.vectors import at_most, length, level_direction
from climber.control.targets.shifting import shift_targets
from climber.energy.ledger import CLING
from climber.movement.context import Context
from climber.movement.motor import Impulse
from climber.movement.moves.ledge_catch import HANDS_APART, LOOKING, Edges, edge_ahead, hands_on
from climber.movement.moves.mantling import height, held_edge, steer, step_feet
from climber.movement.sensing.edges import KNUCKLE, Edge, edge_near, find_edge, hand_places, hold_on
from climber.movement.state import State
from climber.movement.stick import PUSHED

FASTEST_CATCH = 2.0  # m/s that the arms take. A cling takes the rest.
RISING = 1.5  # m/s. Faster, the shoulders come to the edge before the hands shut on it.
LOWERING = 0.02  # m a tick, on the way to a hang
FEET_UNDER = 0.85  # m from the shoulders down to the feet in one, for the reference body
# In arm's lengths.
HANG = -0.84  # of the shoulders over the hands
SHIMMY_HANG = -0.72  # which leaves the arms some bend to reach with
FREE_HANG = -0.9  # with no foot on
SHIMMY = 0.38  # that a hand moves at a time
CLOSE_HANDS = 0.63  # from which the leading one goes next
FROM_HOLDS = (-0.31, 0.91)  # over the shoulders: an edge that a climber on holds goes for
OVER_HANDS = 0.6  # over the lower of two holding hands: one that the climber first pulls up for
PULLED_UP = -0.8  # of the shoulders over the edge, from where a hand then goes for it
PULL_LEAD = 0.2  # of the targets in that pull
LOOK_FROM = 0.4  # behind the shoulders, where the search for it starts
LOOK_ACROSS = 1.6  # from there toward the wall, where it ends

PAUSE_TICKS = 5  # between two limbs' moves
FEET_TICKS = 20  # for which a hand waits for a foot
PATIENCE_TICKS = 90  # for a hand to get to the edge
PULLING_TICKS = 180  # for the pull before that


@dataclass(kw_only=True)
class Ledge(State):
    name = "ledge"
    going_for: Edges | None = None  # from holds, until both hands are there
    pulling: bool = False  # on the holds, until that edge is within reach
    asked: bool = False  # jump was pressed, and the muscle-up has not begun yet
    rest: int = 1  # ticks before one can
    pause: int = 0
    waited: int = 0
    steps: list[int] = field(default_factory=lambda: [0] * 4)

    @classmethod
    def caught(cls, context: Context, state: State) -> "Ledge | None":
        if (edges := edge_ahead(context, LOOKING / 2)) is None or not hands_on(context, edges):
            return None
        carried = context.probes.motion(edges[0].top.carrier, context.position)[0]
        velocity = context.velocity - carried
        if velocity[2] < -context.parameters.hard_landing:
            return None
        over = height(context, edges[0])
        if (velocity[2] > RISING and over < HANG / 2) or (velocity[2] < -RISING / 2 and over > 0):
            return None
        fast = length(velocity) > FASTEST_CATCH
        context.switch_to_muscles(
            Impulse(CLING, carried + at_most(velocity, FASTEST_CATCH)) if fast else None
        )
        for hand in HANDS:
            site = hold_on(context.probes, edges[hand])
            context.limbs.take(hand, site, context.limbs.grip_on(hand, site))
        return cls()

    @classmethod
    def from_holds(cls, context: Context, state: State) -> "Ledge | None":
        asked = context.stick.forward > PUSHED or context.stick.pressed(0.0)
        if not asked or (edges := edge_overhead(context)) is None:
            return None
        far = height(context, edges[0]) < -FROM_HOLDS[1]
        return cls(going_for=edges, pulling=far, asked=context.stick.pressed(0.0))

    def act(self, context: Context) -> None:
        anchors = context.anchors
        aims = context.limbs.state.aims
        if self.going_for and self.pulling:
            self._pull_up(context, self.going_for)
            return
        self.waited = self.waited + 1 if aims[0] or aims[1] or not anchors.held[:2].all() else 0
        self.pause = PAUSE_TICKS if aims[0] or aims[1] else self.pause - 1
        on = [bool((held := anchors.sites[h]) and held.kind == "ledge") for h in HANDS]
        if self.going_for and not all(on):
            if self.pause < 0:  # a hand that is off goes first, and then the lower
                hand = min(HANDS, key=lambda h: (on[h], anchors.held[h], anchors.points[h, 2]))
                context.limbs.reach(hand, hold_on(context.probes, self.going_for[hand]), "")
            self.over = self.waited > PATIENCE_TICKS
            return
        self.going_for = None
        edge = held_edge(context)
        elsewhere = any(a and not (a.site and a.site.kind == "ledge") for a in aims[:2])
        if edge is None or elsewhere or self.waited > PATIENCE_TICKS:
            self.over = True
            return
        if all(on):
            self._hang(context, edge)
            hanging = edge.point[2] + HANG * context.arm - FEET_UNDER * context.scale
            highest = math.inf if self._is_going_up(context) else hanging
            if not step_feet(context, edge, self.steps, highest) or self.pause < -FEET_TICKS:
                self._shimmy(context, edge)

    def settled(self, context: Context) -> bool:
        return self.going_for is None and bool(context.anchors.held[:2].all())

    def _pull_up(self, context: Context, edges: Edges) -> None:
        """Walk the feet up and pull on the holds, toward an edge that is out of reach."""
        edge = edges[0]._replace(point=(edges[0].point + edges[1].point) / 2)
        now = height(context, edge)
        awaits_feet = not context.anchors.held[2:].all() and self.ticks < PULLING_TICKS / 2
        self.pulling = now < PULLED_UP or awaits_feet
        if self.pulling:
            step_feet(context, edge, self.steps)
        steer(context, edge, min(now + PULL_LEAD, PULLED_UP + PULL_LEAD / 3))
        self.over = self.ticks > PULLING_TICKS or not context.anchors.held[:2].all()

    def _is_going_up(self, context: Context) -> bool:
        return self.rest == 1 and (self.asked or context.stick.forward > PUSHED)

    def _hang(self, context: Context, edge: Edge) -> None:
        """Steer the targets to a hang. A climber who is going on up keeps the catch's height."""
        if context.anchors.held[2:].any():
            going_up = self._is_going_up(context)
            low = SHIMMY_HANG if abs(context.stick.right) >= PUSHED else HANG
            steer(context, edge, max(low, height(context, edge)) if going_up else low)
        else:
            context.target.steered = False
            if context.target.targets[:2, 2].mean() - edge.knuckle[2] > FREE_HANG * context.arm:
                context.limbs.update_targets()
                shift_targets(context.target, np.array([0.0, -LOWERING, 0.0]))

    def _shimmy(self, context: Context, edge: Edge) -> None:
        anchors = context.anchors
        if abs(context.stick.right) < PUSHED or self.pause > 0:
            return
        way = math.copysign(1, context.stick.right)
        apart = math.dist(*anchors.points[:2]) / context.arm
        leading = int(way > 0)
        hand = leading if apart < CLOSE_HANDS else 1 - leading
        point = (
            anchors.points[hand] + way * SHIMMY * context.arm * edge.right - KNUCKLE[0] * edge.out
        )
        if further := edge_near(context.probes, point, level_direction(anchors.faces[hand, 2])):
            context.limbs.reach(hand, hold_on(context.probes, further), "")


def edge_overhead(context: Context) -> Edges | None:
    """Places for the hands of a climber on holds, on a top edge that a pull brings within reach."""
    if context.limbs.state.dyno or not context.anchors.held[:2].any():
        return None
    shoulders = context.body.keyjoints[:2].mean(axis=0)
    arm = context.arm
    low, high = (shoulders[2] + over * arm for over in FROM_HOLDS)
    if context.anchors.held[:2].all():
        high = max(high, context.anchors.points[:2, 2].min() + OVER_HANDS * arm)
    inward = -level_direction(context.target.face[2])
    edge = find_edge(
        context.probes, shoulders - LOOK_FROM * arm * inward, inward, (low, high), LOOK_ACROSS * arm
    )
    return edge and hand_places(context.probes, edge, HANDS_APART * arm)
