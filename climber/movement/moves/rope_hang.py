"""The pose of a climber who hangs on the rope, and pulling back onto the wall."""

import math

from climber.base.terms import HANDS
from climber.body.rope import on_trunk
from climber.control.limbs.aims import Aim
from climber.movement.context import Context
from climber.movement.moves.pull_on import best_place, send_to
from climber.wall.contact_site import on_hold

# Where each tip rests, in the URDF's trunk: the hands on the rope, and the feet out to fend off.
SITTING = ((-0.03, 0.25, 0.74), (0.03, 0.23, 0.64), (-0.24, 0.3, -0.66), (0.24, 0.3, -0.66))


def sit(context: Context, sitting: bool) -> None:
    """Give each limb that has no orders its place in the harness, or take that away again."""
    body = context.body
    limb_state = context.limbs.state
    for limb, (aim, place) in enumerate(zip(limb_state.aims, SITTING, strict=True)):
        if (aim is None or aim.idle) and not (limb in HANDS and limb_state.chalking[limb]):
            limb_state.aims[limb] = None
            if sitting and not context.anchors.held[limb]:
                point = on_trunk(context.model, body, place, "chest" if limb in HANDS else "trunk")
                limb_state.aims[limb] = Aim(point, idle=True)


def pull_back_on(context: Context) -> None:
    """Send each idle hand to the best hold, or else ledge of rock, that its arm reaches."""
    placed = context.placed
    for hand in HANDS:
        if ((aim := context.limbs.state.aims[hand]) and not aim.idle) or context.anchors.held[hand]:
            continue
        shoulder = context.body.keyjoints[hand]
        reach = float(context.model.reach[hand])
        best = best_place(context, hand, shoulder)
        near = placed.holds_near(shoulder, reach) if placed.wall.holds else []
        allowed = [h for h in near if h.is_handhold and not context.limbs.refusal(hand, on_hold(h))]
        gaps = {h: math.dist(placed.now(on_hold(h)).point, best) for h in allowed}
        ledges = [at for rock in placed.wall.rocks for at in rock.ledges_near(shoulder, reach)]
        if gaps:
            send_to(context, hand, min(gaps, key=gaps.__getitem__))
        elif ledges:
            send_to(context, hand, min(ledges, key=lambda at: math.dist(at, best)))
