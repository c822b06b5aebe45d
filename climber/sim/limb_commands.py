"""Passes a command on to the limbs."""

from dataclasses import replace

import numpy as np

from climber.base.terms import FEET, LIMBS, Vector
from climber.control.limbs.actions import Limbs
from climber.sim.command import Command
from climber.wall.contact_site import ContactSite, on_hold
from climber.wall.model import Wall
from climber.wall.placed import Placed
from climber.wall.rules import match_refusal


def site_at(
    placed: Placed, place: str | Vector, limb: int, use: str = "edge"
) -> ContactSite | None:
    """What a limb would take, given a hold's id or a point."""
    foot = limb in FEET
    hooked = use != "edge"
    if isinstance(place, str):
        hold = placed.wall.holds[place]
        return on_hold(hold, stood_on=foot and not hooked) if foot or not hold.feet_only else None
    return placed.site_near(np.array(place, dtype=float), foot, hooked)


def order_limbs(command: Command, limbs: Limbs, placed: Placed) -> None:
    """Carry out a command's aims, reaches, grabs, chalking and dyno."""
    if limbs.missing:
        command = _without_missing(command, limbs)
    if (command.aim or command.reach or command.chalk) and not limbs.flying:
        limbs.state.dyno = None  # a new move calls off one that is still loading
    for name, point in command.aim.items():
        limbs.aim(LIMBS.index(name), np.array(point, dtype=float), command.hook.get(name, "edge"))
    if command.reach:
        _reach(command, limbs, placed)
    for name in command.grab:
        limb = LIMBS.index(name)
        aim = limbs.state.aims[limb]
        if not (aim and aim.site) or aim.closing or _allowed(limbs, limb, aim.site):
            limbs.grab(limb)
    for name in command.chalk:
        limbs.chalk(LIMBS.index(name))
    catches = {
        LIMBS.index(name): site
        for name, place in command.dyno.items()
        if (site := site_at(placed, place, LIMBS.index(name)))
    }
    if catches and _dyno_allowed(limbs, catches, placed.wall):
        limbs.start_dyno(catches, bool(command.charge))
    if dyno := limbs.state.dyno:
        dyno.obey(launch=bool(command.launch), catch=bool(command.catch))


def _without_missing(command: Command, limbs: Limbs) -> Command:
    """Refuse the orders to missing limbs. A dyno for both hands is for the one that there is."""
    missing = {LIMBS[limb] for limb in limbs.missing}
    dyno = {name: place for name, place in command.dyno.items() if name not in missing}
    ordered = {*command.aim, *command.reach, *command.chalk, *(() if dyno else command.dyno)}
    for name in sorted(ordered & missing):
        limbs.refuse_missing(LIMBS.index(name))
    return replace(
        command,
        aim={name: place for name, place in command.aim.items() if name not in missing},
        reach={name: place for name, place in command.reach.items() if name not in missing},
        chalk=tuple(name for name in command.chalk if name not in missing),
        dyno=dyno,
    )


def _reach(command: Command, limbs: Limbs, placed: Placed) -> None:
    """Start the reaches. One that the rules refuse is tried again last, as a hand may have left."""
    refused = []
    for name, place in command.reach.items():
        limb = LIMBS.index(name)
        use = command.hook.get(name, "edge")
        if (site := site_at(placed, place, limb, use)) is None:
            limbs.aim(limb, np.array(place, dtype=float), use)
        elif limbs.refusal(limb, site):
            refused.append((limb, site, use))
        else:
            limbs.reach(limb, site, use)
    for limb, site, use in refused:
        if _allowed(limbs, limb, site):
            limbs.reach(limb, site, use)


def _allowed(limbs: Limbs, limb: int, site: ContactSite) -> bool:
    """Whether the route's rules let a limb take a contact site. If not, an event says why."""
    if why := limbs.refusal(limb, site):
        limbs.refuse(limb, site, why)
    return not why


def _dyno_allowed(limbs: Limbs, catches: dict[int, ContactSite], wall: Wall) -> bool:
    """Whether the rules allow a dyno's catches. If not, an event says why."""
    (hand, catch), *others = catches.items()
    if not others:
        return _allowed(limbs, hand, catch)
    other = others[0][1]
    is_match = catch.marked and other.marked and other.id == catch.id
    why = match_refusal(wall, catch.id) if is_match else ""
    if why:
        limbs.refuse(hand, catch, why)
    return not why
