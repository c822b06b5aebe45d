"""How a climber goes about a step, a hand move, a rest and a finish, watching what happens."""

import math

import numpy as np

from climber.base.terms import FEET, HANDS, LIMBS, TICKS_PER_SECOND, Array
from climber.control.rest_poses import CHALK_TICKS
from climber.solver.model.planner import Feet
from climber.solver.model.sites import OFF
from climber.solver.search.rollout import DIGITS, Failed, Rehearsal
from climber.solver.search.styles import Style

# In ticks.
MOST_REACH = 70
STALL = 10  # in which a limb has come no nearer, after which it is given up
BRIEF_SHIFT, MOST_SHIFT = 8, 24
MOST_LAUNCH = 40
MOST_STRETCH = 24
LEAST_SETTLING, MOST_SETTLING = 8, 70
MOST_DYNO = 170
MOST_MANTLE = 8 * TICKS_PER_SECOND

NUDGING = 4  # in which it has come no nearer, after which the body is shifted its way
MOST_NUDGES = 3

HELD_BACK = 0.06  # m
NEARER = 0.005  # m
NUDGE_RANGE, NUDGE_BEYOND = 0.25, 0.03  # m
CLOSING = 0.12  # m
THERE = 0.04  # m from the targets
FALLING = 1.5  # m/s
STILL = 0.25  # m/s
SECURE = 0.95  # of a hand's capacity
REST_RESERVE = 0.93  # at which a forearm is rested


def step_foot(take: Rehearsal, foot: int, site: int, lean: Array | None, alone: bool) -> None:
    """Go to where the step is easiest, and ``lean`` further, and put the foot on its site.

    ``alone`` lets the other foot come off first, if it would hold the hips back.
    """
    on, other = [*take.on], sum(FEET) - foot
    on[foot] = site
    pose = take.model.pose(on, reaching=foot)
    if alone and pose.misfit > HELD_BACK and on[other] != OFF:
        on[other] = OFF
        if (freed := take.model.pose(on, reaching=foot)).misfit < pose.misfit - HELD_BACK:
            take.say(release=LIMBS[other])
            pose = freed
    take.shift(take.way_to(pose.middle) + (0.0 if lean is None else lean))
    _arrive(take, BRIEF_SHIFT if lean is None else MOST_SHIFT)
    take.send("reach", foot, site)
    _await_grab(take, foot, site)
    take.wait(2)


def move_hand(take: Rehearsal, hand: int, site: int, feet: Feet, style: Style) -> None:
    """Up to the moment when the body has come to rest on the new hold."""
    take.wait(style.wait)
    if any(style.set_up):
        take.shift(np.array(style.set_up))
        _arrive(take, MOST_SHIFT)
    take.model.follow(take.frame)
    if style.jump:
        _jump(take, hand, site, style.jump == "both")
    else:
        on = [*take.on]
        on[hand], on[2:] = (
            site,
            [OFF if goal == OFF else now for goal, now in zip(feet, on[2:], strict=True)],
        )
        for foot in FEET:
            if on[foot] != take.on[foot]:
                take.say(release=LIMBS[foot])
        way = take.way_to(take.model.pose(on, reaching=hand).middle)
        take.shift(style.throw * way + style.beyond)
        _launch(take, style.lead)
        take.may_lose = {1 - hand}
        if style.stretch:
            _stretch(take, hand, site, style.stretch)
        take.send("reach", hand, site)
        _await_grab(take, hand, site)
        take.may_lose = set()
    try:
        settle(take)
    except Failed as failure:
        failure.miss = 0.0
        raise


def settle(take: Rehearsal) -> None:
    """Go to the easiest place on the present holds, and wait until they are secure."""
    feet = None
    for tick in range(MOST_SETTLING):
        if feet != take.on[2:]:
            feet = take.on[2:]
            take.model.follow(take.frame)
            hanging = feet == [OFF, OFF]
            if not hanging:
                take.shift(take.way_to(take.model.pose(take.on).middle))
        frame = take.step()
        secure = not frame.slipping.any() and max(frame.loads[:2]) < SECURE
        still = math.hypot(*frame.com_velocity) < STILL or take.model.wall.moves
        if secure and tick >= LEAST_SETTLING and (still or tick > MOST_SETTLING // 2):
            return
    if take.frame.slipping[:2].any():
        raise Failed("The hands could not hold the swing.", 0.0)


def shake_out(take: Rehearsal, hand: int, ticks: int) -> None:
    """Hang from the other hand, chalk up, rest, and take the hold again."""
    site = take.on[hand]
    take.shift(take.way_to(take.model.pose(take.on, reaching=hand).middle))
    _arrive(take, MOST_SHIFT)
    take.say(chalk=LIMBS[hand])
    take.wait(CHALK_TICKS)
    for _ in range(ticks):
        if take.step().reserves[hand] > REST_RESERVE:
            break
    take.send("reach", hand, site)
    _await_grab(take, hand, site)
    settle(take)


def finish(take: Rehearsal) -> None:
    """Hold the finish for as long as the wall asks, or mantle."""
    route = take.model.wall.route
    if take.frame.finish_progress or not route.top_out:
        ticks = round(route.finish_seconds * TICKS_PER_SECOND) + 1
    else:
        take.wait(STALL + 3)
        take.may_lose, ticks = set(HANDS), MOST_MANTLE * take.frame.can_mantle
        take.say(move=[0, 1], jump=True)
    for _ in range(ticks):
        if take.frame.outcome == "topped":
            return
        take.step()
    if take.frame.outcome != "topped":
        raise Failed("The finish was not held.", 0.0)


def _arrive(take: Rehearsal, most: int) -> None:
    for tick in range(most):
        frame = take.step()
        if tick > 2 and np.abs(frame.targets - frame.keyjoints).max() < THERE:
            return


def _launch(take: Rehearsal, lead: float) -> None:
    """Until the body is that near to its targets, or has stopped gaining on them."""
    before = math.inf
    for tick in range(MOST_LAUNCH):
        frame = take.step()
        gap = math.dist(frame.targets[:2].mean(axis=0), frame.keyjoints[:2].mean(axis=0))
        if gap < lead or (tick > NUDGING and gap > before - NEARER):
            return
        before = gap


def _stretch(take: Rehearsal, hand: int, site: int, past: float) -> None:
    """Aim past a hold until the hand is nearly there."""
    point, frame = take.model.sites.points[site], take.frame
    way = (frame.face[:2] @ (point - frame.targets[hand])) @ frame.face[:2]
    take.say(aim=LIMBS[hand], at=(point + past * way / math.hypot(*way)).round(DIGITS).tolist())
    for _ in range(MOST_STRETCH):
        if math.dist(take.step().tips[hand], point) < CLOSING:
            return


def _await_grab(take: Rehearsal, limb: int, site: int) -> None:
    nearest, last, stalled, nudges = math.inf, math.inf, 0, 0
    try:
        for _ in range(MOST_REACH):
            frame = take.step()
            if frame.holds[limb] is not None:
                take.on[limb] = site
                return
            if frame.com_velocity[2] < -FALLING:
                break
            if (aim := frame.aims[limb]) is None:
                break
            gap = math.dist(aim, frame.tips[limb])
            nearest = min(nearest, gap)
            last, stalled = (gap, 0) if gap < last - NEARER else (last, stalled + 1)
            if stalled == NUDGING and nudges < MOST_NUDGES and gap < NUDGE_RANGE:
                way = frame.face @ (aim - frame.tips[limb])
                take.shift(way * (1 + NUDGE_BEYOND / gap) * (1, 1, limb in HANDS))
                nudges += 1
            if stalled > STALL * (2 if gap < THERE or limb in FEET else 1):
                break
    except Failed as failure:
        failure.miss = nearest
        raise
    raise Failed(_short(take, limb, site, nearest), nearest)


def _jump(take: Rehearsal, hand: int, site: int, both: bool) -> None:
    take.send("dyno", hand, site, "both" if both else None)
    nearest, flown = math.inf, 0
    for _ in range(MOST_DYNO):
        try:
            frame = take.step()
        except Failed as failure:
            failure.miss = nearest
            raise
        flown += frame.dyno == "fly"
        take.may_lose = set() if frame.dyno == "load" else set(HANDS)
        flying = [h for h in (HANDS if both else (hand,)) if frame.aims[h] is not None]
        if flown and frame.dyno is None:
            take.wait(STALL * bool(flying))
            for each in HANDS if both else (hand,):
                if take.frame.holds[each] is not None:
                    take.on[each] = site
                elif take.frame.aims[each] is not None:
                    take.say(release=LIMBS[each])
            if site in take.on[:2]:
                take.may_lose = set()
                return
            break
        for each in flying:
            nearest = min(nearest, math.dist(take.model.sites.points[site], frame.tips[each]))
        if flown > STALL and frame.com_velocity[2] < -FALLING:
            break
    raise Failed(_short(take, hand, site, nearest), nearest)


def _short(take: Rehearsal, limb: int, site: int, gap: float) -> str:
    who, name = LIMBS[limb].replace("_", " "), take.model.sites.each[site].name
    if not math.isfinite(gap):
        return f"The {who} never set out for {name}."
    return f"The {who} came {gap * 100:.0f} cm short of {name}."
