"""Feedback routines for a step, a hand move, a rest and a finish.

Each adds lines to a rollout as it watches the frames, and raises ``MoveFailedError`` if it fails.
"""

import math

import numpy as np

from climber.base.terms import FEET, HANDS, LIMBS, TICKS_PER_SECOND
from climber.control.rest_poses import CHALK_TICKS
from climber.sim.frame import Frame
from climber.sim.scripts.playback import RUN_ON_TICKS
from climber.solver.model.planner import Feet, Planner
from climber.solver.model.sites import EDGE, OFF
from climber.solver.search.rollout import DIGITS, MoveFailedError, Rollout
from climber.solver.search.styles import MoveStyle, StepStyle

# In ticks.
MOST_REACH = 120
SWING_TICKS = 70  # in which a hanging body swings out and back
STALL_TICKS = 10  # in which a limb has come no nearer, after which it is given up
MOST_SHIFT = 70
MOST_TURN = 30
MOST_LAUNCH = 40
MOST_STRETCH = 24
LEAST_SETTLING = 14
MOST_SETTLING = 70
STANDING_UP = 120
MOST_DYNO = 170
MOST_MANTLE = RUN_ON_TICKS  # for which a script plays on after its last line

NUDGE_TICKS = 4  # in which a limb has come no nearer, after which the body is shifted its way
MOST_NUDGES = 3

HELD_BACK = 0.06  # m of misfit in a pose, past which the other foot may come off
LOW_STEP = 0.35  # m under its hip, where a foot is easy to place
EASY_STEP = 0.5  # m up the face
KNEE_ROOM = (0.1, 0.4), (0.05, 0.2)  # m that the hips go out for it, by the sine of the overhang
NEARER = 0.005  # m that count as progress
NUDGE_RANGE = 0.25  # m from its aim, within which a stalled limb gets a shift of the body
NUDGE_BEYOND = 0.03  # m further than the gap, that this shift goes
CLOSING = 0.12  # m from the hold, at which a hand that aims past it starts to grab
TURNED = 10.0  # degrees from the twist that was asked for
STALLED_SHIFT = 0.02  # m, that one must gain in STALL_TICKS
ARRIVED = 0.04  # m from the targets
FALLING = 1.5  # m/s downward, at which a try is given up
FALLEN_AWAY = 0.05  # m from its nearest, at which a thrown hand has missed
STILL = 0.25  # m/s
HARD_PRESSED = 0.6  # of a grip's capacity
SECURE = 0.95  # of a hand's capacity
LOST = 0.3  # of the warning before a slip
BARE = 0.2  # of a coat of chalk, under which a hand dips into a bag that can run out
REST_RESERVE = 0.93  # at which a forearm is rested

_GOING_UP = {"climb": ("ledge",), "ledge": ("muscle_up",)}  # the states of a mantle, each after one


def over_hip(model: Planner, frame: Frame, foot: int, site: int) -> float:
    """The metres up the face from a foot's hip to a site."""
    return float((model.sites.points[site] - frame.keyjoints[foot]) @ frame.face[1])


def step_foot(rollout: Rollout, foot: int, site: int, style: StepStyle) -> None:
    """Put a foot on its site."""
    other = sum(FEET) - foot
    if style.walks:
        step_foot(rollout, other, _site_above(rollout, other), StepStyle())
    if style.cut_ticks:
        for each in FEET:
            if rollout.on[each] != OFF:
                rollout.add_line(release=LIMBS[each])
        rollout.wait(style.cut_ticks)
    if style.twist is not None:
        rollout.add_line(twist=round(style.twist) * (2 * foot - 5))
    on = [*rollout.on]
    on[foot] = site
    pose = rollout.model.pose(on, reaching=foot)
    if style.alone and pose.misfit > HELD_BACK and on[other] != OFF:
        on[other] = OFF
        if (freed := rollout.model.pose(on, reaching=foot)).misfit < pose.misfit - HELD_BACK:
            rollout.add_line(release=LIMBS[other])
            pose = freed
    if style.lean is not None:
        rollout.shift(rollout.shift_towards(pose.middle) + style.lean)
        _await_shift(rollout)
    elif style.rises:
        rise = over_hip(rollout.model, rollout.frame, foot, site) + LOW_STEP
        out = np.interp(-rollout.frame.face[2, 2], *KNEE_ROOM)
        rollout.shift(np.array([0.0, max(0.0, rise), out]))
        _await_shift(rollout)
    rollout.send_to_site("reach", foot, site)
    await_grab(rollout, foot, site)
    if style.twist is not None:
        rollout.add_line(twist=None)
    rollout.wait(2)
    if rollout.frame.slipping[:2].any():
        settle(rollout)


def move_hand(rollout: Rollout, hand: int, site: int, feet: Feet, style: MoveStyle) -> None:
    """Throw the body, reach or dyno for a site, and come to rest on it."""
    rollout.wait(style.wait)
    if style.twist is not None:
        _turn_hips(rollout, round(style.twist) * (2 * hand - 1))
    if any(style.set_up):
        rollout.shift(np.array(style.set_up))
        _await_shift(rollout)
    rollout.model.follow(rollout.frame)
    if style.jump:
        _jump(rollout, hand, site, style.jump == "both")
    else:
        on = [*rollout.on]
        on[hand] = site
        on[2:] = [OFF if goal == OFF else now for goal, now in zip(feet, on[2:], strict=True)]
        for foot in FEET:
            if on[foot] != rollout.on[foot]:
                rollout.add_line(release=LIMBS[foot])
        way = rollout.shift_towards(rollout.model.pose(on, reaching=hand).middle)
        if style.throw or any(style.beyond):
            rollout.shift(style.throw * way + style.beyond)
            _await_throw(rollout, style.lead)
        rollout.may_lose = set() if rollout.leg else {1 - hand}
        if style.stretch:
            _stretch(rollout, hand, site, style.stretch)
        rollout.send_to_site("reach", hand, site)
        await_grab(rollout, hand, site)
        rollout.may_lose = set()
    if style.twist is not None:
        rollout.add_line(twist=None)
    try:
        settle(rollout)
    except MoveFailedError as failure:
        failure.miss = 0.0
        raise


def settle(rollout: Rollout) -> None:
    """Wait until the holds are secure. If a grip is hard pressed, go to the easiest place first."""
    feet = None
    for tick in range(MOST_SETTLING):
        if feet != rollout.on[2:] and tick and rollout.frame.loads.max() > HARD_PRESSED:
            feet = rollout.on[2:]
            rollout.model.follow(rollout.frame)
            hanging = feet == [OFF, OFF]
            if not hanging:
                rollout.shift(rollout.shift_towards(rollout.model.pose(rollout.on).middle))
        _drop_lower_hand(rollout)
        frame = rollout.step()
        secure = not frame.slipping.any() and max(frame.loads[:2]) < SECURE
        still = math.hypot(*frame.com_velocity) < STILL or rollout.model.wall.moves
        if secure and tick >= LEAST_SETTLING and (still or tick > MOST_SETTLING // 2):
            return
    if rollout.frame.slipping[:2].any():
        raise MoveFailedError("The hands could not hold the swing.", 0.0)


def take_rest_position(rollout: Rollout, hand: int) -> None:
    """Shift to where the other limbs best bear the body without a hand."""
    rollout.shift(rollout.shift_towards(rollout.model.pose(rollout.on, reaching=hand).middle))
    _await_shift(rollout)


def shake_out(rollout: Rollout, hand: int, ticks: int) -> None:
    """Hang from the other hand, chalk up, rest, and take the hold again."""
    site = rollout.on[hand]
    take_rest_position(rollout, hand)
    dips = rollout.frame.chalk_dips
    chalks = dips is None or (dips and rollout.frame.chalk[hand] < BARE)
    rollout.add_line(**{"chalk" if chalks else "release": LIMBS[hand]})
    rollout.wait(CHALK_TICKS)
    for _ in range(ticks):
        if rollout.step().reserves[hand] > REST_RESERVE:
            break
    rollout.send_to_site("reach", hand, site)
    await_grab(rollout, hand, site)
    settle(rollout)


def finish(rollout: Rollout) -> None:
    """Hold the finish for as long as the wall asks, or mantle."""
    if rollout.leg:
        if rollout.leg.to_ledge:
            _mantle_to_ledge(rollout)
        elif OFF in rollout.on[2:] or rollout.frame.loads[:2].max() > HARD_PRESSED:
            settle(rollout)
        return
    route = rollout.model.wall.route
    if rollout.frame.finish_progress or not route.top_out:
        ticks = round(route.finish_seconds * TICKS_PER_SECOND) + 1
    else:
        rollout.wait(STALL_TICKS + 3)
        rollout.may_lose = set(HANDS)
        ticks = MOST_MANTLE * rollout.frame.can_mantle
        rollout.add_line(move=[0, 1], jump=True)
    for _ in range(ticks):
        if rollout.frame.outcome == "topped":
            return
        rollout.step()
    if rollout.frame.outcome != "topped":
        raise MoveFailedError("The finish was not held.", 0.0)


def _mantle_to_ledge(rollout: Rollout) -> None:
    frame = rollout.frame
    if (frame.tips[1] - frame.tips[0]) @ frame.face[0] < 0:
        raise MoveFailedError("The hands were crossed for the mantle.", 0.0)
    rollout.wait(STALL_TICKS + 6)
    rollout.may_lose = set(HANDS)
    ticks = 2 * MOST_MANTLE * rollout.frame.can_mantle
    rollout.add_line(move=[0, 1], jump=True)
    for _ in range(ticks):
        before = rollout.frame.state
        if (state := rollout.step().state) == "ground":
            rollout.add_line(move=[0, 0])
            rollout.wait(STANDING_UP)
        if state != before and state not in _GOING_UP.get(before, ()):
            break
    if rollout.frame.state != "ground":
        raise MoveFailedError("The mantle onto the ledge would not go.", 0.0)


def _drop_lower_hand(rollout: Rollout) -> None:
    """Let go with a hand that is slipping, if the other is above it and is not."""
    frame = rollout.frame
    lower = int(frame.tips[:2, 2].argmin())
    is_lost = frame.slipping[lower] > LOST and not frame.slipping[1 - lower]
    if is_lost and all(frame.holds[:2]):
        rollout.add_line(release=LIMBS[lower])


def _site_above(rollout: Rollout, foot: int) -> int:
    """The site that is nearest to one easy step above a foot."""
    sites = rollout.model.sites
    frame = rollout.frame
    gaps = np.linalg.norm(sites.points - frame.tips[foot] - EASY_STEP * frame.face[1], axis=1)
    gaps[(sites.uses != EDGE) | sites.only_steady] = np.inf
    if rollout.on[foot] == OFF or gaps.min() > EASY_STEP / 2:
        raise MoveFailedError("The other foot has no step to take.")
    return int(gaps.argmin())


def _turn_hips(rollout: Rollout, degrees: int) -> None:
    rollout.add_line(twist=degrees)
    for _ in range(MOST_TURN):
        if abs(rollout.step().hip_twist - degrees) < TURNED:
            return


def _await_shift(rollout: Rollout) -> None:
    """Step until the keyjoints are near their targets, or have stopped gaining on them."""
    gaps = []
    for tick in range(MOST_SHIFT):
        frame = rollout.step()
        gaps.append(np.abs(frame.targets - frame.keyjoints).max())
        has_stalled = tick >= STALL_TICKS and gaps[-1] > gaps[-STALL_TICKS] - STALLED_SHIFT
        if tick > 2 and (gaps[-1] < ARRIVED or has_stalled):
            return


def _await_throw(rollout: Rollout, lead: float) -> None:
    """Step until the shoulders are within ``lead`` of their targets, or stop gaining on them."""
    before = math.inf
    for tick in range(MOST_LAUNCH):
        frame = rollout.step()
        gap = math.dist(frame.targets[:2].mean(axis=0), frame.keyjoints[:2].mean(axis=0))
        if gap < lead or (tick > NUDGE_TICKS and gap > before - NEARER):
            return
        before = gap


def _stretch(rollout: Rollout, hand: int, site: int, past: float) -> None:
    """Aim past a hold until the hand is nearly there."""
    point = rollout.model.sites.points[site]
    frame = rollout.frame
    way = (frame.face[:2] @ (point - frame.targets[hand])) @ frame.face[:2]
    rollout.add_line(
        aim=LIMBS[hand], at=(point + past * way / math.hypot(*way)).round(DIGITS).tolist()
    )
    for _ in range(MOST_STRETCH):
        if math.dist(rollout.step().tips[hand], point) < CLOSING:
            return


def await_grab(rollout: Rollout, limb: int, site: int) -> None:
    """Step until a limb has its site. If it stalls nearby, shift the body towards the site."""
    nearest = math.inf
    last = math.inf
    stalled = 0
    nudges = 0
    try:
        for _ in range(MOST_REACH):
            frame = rollout.step()
            if frame.holds[limb] is not None:
                rollout.on[limb] = site
                return
            if frame.com_velocity[2] < -FALLING:
                break
            if (aim := frame.aims[limb]) is None:
                break
            gap = math.dist(aim, frame.tips[limb])
            nearest = min(nearest, gap)
            last, stalled = (gap, 0) if gap < last - NEARER else (last, stalled + 1)
            if stalled == NUDGE_TICKS and nudges < MOST_NUDGES and gap < NUDGE_RANGE:
                way = frame.face @ (aim - frame.tips[limb])
                rollout.shift(way * (1 + NUDGE_BEYOND / gap) * (1, 1, limb in HANDS))
                nudges += 1
            if stalled > _patience(frame, limb, gap):
                break
    except MoveFailedError as failure:
        failure.miss = nearest
        raise
    raise MoveFailedError(_miss_message(rollout, limb, site, nearest), nearest)


def _patience(frame: Frame, limb: int, gap: float) -> int:
    """The ticks for which a limb may come no nearer. A foot waits for a swing to come back."""
    is_swinging = frame.holds[2:] == (None, None) and math.hypot(*frame.com_velocity) > STILL / 2
    if limb in FEET and is_swinging:
        return SWING_TICKS
    return STALL_TICKS * (2 if gap < ARRIVED or limb in FEET else 1)


def _jump(rollout: Rollout, hand: int, site: int, both: bool) -> None:
    """Dyno for a site, with one hand or both, and step until it is caught or missed."""
    rollout.send_to_site("dyno", hand, site, "both" if both else None)
    nearest = math.inf
    flown = 0
    for _ in range(MOST_DYNO):
        try:
            frame = rollout.step()
        except MoveFailedError as failure:
            failure.miss = nearest
            raise
        flown += frame.dyno == "fly"
        rollout.may_lose = set() if frame.dyno == "load" else set(HANDS)
        flying = [h for h in (HANDS if both else (hand,)) if frame.aims[h] is not None]
        if flown and frame.dyno is None:
            rollout.wait(STALL_TICKS * bool(flying))
            for each in HANDS if both else (hand,):
                if rollout.frame.holds[each] is not None:
                    rollout.on[each] = site
                elif rollout.frame.aims[each] is not None:
                    rollout.add_line(release=LIMBS[each])
            if site in rollout.on[:2]:
                rollout.may_lose = set()
                return
            break
        point = rollout.model.sites.points[site]
        gap = min((math.dist(point, frame.tips[each]) for each in flying), default=math.inf)
        nearest = min(nearest, gap)
        is_past = gap > nearest + FALLEN_AWAY and frame.com_velocity[2] < 0
        if flown > STALL_TICKS and (is_past or frame.com_velocity[2] < -FALLING):
            break
    raise MoveFailedError(_miss_message(rollout, hand, site, nearest), nearest)


def _miss_message(rollout: Rollout, limb: int, site: int, gap: float) -> str:
    who = LIMBS[limb].replace("_", " ")
    name = rollout.model.name_of(site)
    if not math.isfinite(gap):
        return f"The {who} never set out for {name}."
    return f"The {who} came {gap * 100:.0f} cm short of {name}."
