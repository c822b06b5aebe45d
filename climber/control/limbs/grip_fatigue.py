"""Updates the grips' loads and the forearms' fatigue after a tick."""

from climber.base.algebra import distance, norm, row
from climber.base.compiled import entry_point
from climber.base.terms import TICK
from climber.body.anchors import Anchors, update_loads
from climber.body.forearms import CHALK_SECONDS, Forearm, load_forearm, strength_at, wear_chalk
from climber.body.seating import foot_seating, hand_seating
from climber.body.work_meter import WorkMeter

TORN = 0.05  # m by which a pin has given way, when the limb is off whatever the load was
PALM_EFFORT = 0.2  # of a grip's, for the same force pressed with an open hand
EDGING_EFFORT = 0.6  # of the load over capacity: fingers squeeze harder as friction runs out

# Flags, each shifted left by its limb.
COMES_OFF = 1
STARTS_SLIPPING = 16


@entry_point
def update_grips(
    anchors: Anchors, meter: WorkMeter, left: Forearm, right: Forearm, tiring: bool
) -> int:
    """Returns a bit mask of the limbs that come off and of those that start to slip."""
    warned = 0
    flags = 0
    for limb in range(4):
        warned |= (anchors.slipping[limb] > 0) << limb
    update_loads(anchors, meter.tick_totals)
    for hand in range(2):
        tire_forearm(anchors, meter, right if hand else left, hand, tiring)
    for foot in range(2, 4):
        stands = anchors.held[foot] and not anchors.hooked[foot]
        out = row(anchors.faces[foot], 2)
        seating = foot_seating(meter.model, meter.body, foot, row(anchors.best, foot), out)
        anchors.strengths[foot] = anchors.seating[foot] = seating if stands else 1.0
    for limb in range(4):
        torn = distance(row(meter.body.tips, limb), row(anchors.points, limb)) > TORN
        if anchors.held[limb] and (torn or anchors.slipping[limb] >= 1):
            flags |= COMES_OFF << limb
        elif anchors.held[limb] and anchors.slipping[limb] > 0 and not warned >> limb & 1:
            flags |= STARTS_SLIPPING << limb
    return flags


@entry_point
def tire_forearm(
    anchors: Anchors, meter: WorkMeter, forearm: Forearm, hand: int, tiring: bool
) -> None:
    """Tire or rest one forearm for a tick, wear its chalk, and update its grip's strength."""
    body = meter.body
    held = anchors.held[hand]
    pull = 0.0
    anchors.seating[hand] = 1.0
    if held:
        above = (body.tips[hand, 2] - body.keyjoints[hand, 2]) / meter.model.scale
        anchors.seating[hand] = seating = hand_seating(row(anchors.best, hand), above)
        pull = norm(row(anchors.forces, hand)) / (anchors.holding[hand] * seating)
        pull = max(pull, EDGING_EFFORT * anchors.loads[hand] * strength_at(forearm.reserve))
        pull *= PALM_EFFORT if anchors.bare[hand] else 1.0
    if tiring:
        shaken = not held and body.tips[hand, 2] < body.keyjoints[hand, 2]
        load_forearm(forearm, pull, body.pose[7 + meter.model.bend_hinges[hand]], shaken)
        wear_chalk(forearm, held * TICK / CHALK_SECONDS)
    anchors.strengths[hand] = strength_at(forearm.reserve) * anchors.seating[hand]
