"""What a jump and a fall have in common."""

import math

from climber.base.terms import TICK
from climber.movement.animation.poses import Gesture, flying
from climber.movement.context import Rig
from climber.movement.headings import LEVEL, UP, at_most, heading_of, length
from climber.movement.motor.motor import Carry, Kick
from climber.movement.moves.ledge_catch import LOOKING, edge_ahead, hands_to

TURNING = 0.12  # of the way to the stick's heading that a tick takes
COURSE_TURNING = 0.3  # and to a wall jump's, or round to an edge
DRAWN_IN = 0.4  # m from an edge, to which a climber who reaches for it steers
DRAWING_IN = 1.0  # m/s


def fly(rig: Rig, kick: Kick | None = None) -> None:
    """Gravity, and the stick's steering. Nothing brakes."""
    rules, memory, velocity, wish = rig.rules, rig.memory, rig.velocity, rig.stick.wish
    if rig.stick.handled and not rig.stick.swing:
        memory.course = None
    level, top = velocity * LEVEL, rules.speed
    edges = edge_ahead(rig, LOOKING)
    if edges and not wish.any() and (rig.position - edges[0].point) @ edges[0].out > DRAWN_IN:
        wish, top = -edges[0].out, DRAWING_IN
    if memory.course is None and wish.any() and level @ wish < top * (wish @ wish):
        level = at_most(level + rules.steering * TICK * wish, max(length(level), top))
    rig.carry(Carry(level + (velocity[2] - rules.gravity * TICK) * UP, kick))

    if edges:
        rig.puppet.turn(heading_of(-edges[0].out), COURSE_TURNING)
    elif memory.course is not None:
        rig.puppet.turn(memory.course, COURSE_TURNING)
    elif wish.any():
        rig.puppet.turn(heading_of(wish), TURNING)
    gesture = airborne(rig)
    rig.pose(gesture._replace(hands=hands_to(rig, edges), pitch=0.0) if edges else gesture)


def airborne(rig: Rig) -> Gesture:
    leading = int(math.sin(math.tau * rig.puppet.stride.phase) > 0)  # the foot that was swinging
    return flying(float(rig.velocity[2]), max(0.0, float(rig.velocity @ rig.facing)), leading)
