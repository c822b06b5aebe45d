"""Finds where the feet could be for a move of one hand, and what each choice would take."""

import math

from climber.base.algebra import (
    add,
    add_scaled,
    distance,
    dot,
    from_axes,
    put_row,
    ramp,
    row,
    sub,
    times,
)
from climber.base.compiled import Struct, entry_point, floats, ints, jitable, pointer, scratch
from climber.base.terms import Array, Indices
from climber.solver.model.reach_model import ReachModel, face_sites, first_guess, place
from climber.solver.model.sites import HAND, OFF
from climber.solver.model.statics import MISFIT, minimise_effort, solve_statics

LISTED = 9  # the likeliest sites for each foot, which are tried alone
KEPT = 3  # and the best of those, which are tried in pairs
USUAL_FOOT = (0.2, -1.32)  # m to its own side and up, from between the hands
SCORE_PER_COST = 5.0  # m from there that are as bad as an effort of 1
PLACES = KEPT + 1  # the last is no site
CHOICES = PLACES**2
FURTHEST = 2.3  # m from a hand to a foot, for the reference body
MOST_SHORTFALL = 0.5  # m that a jump could make up
IN_REACH = 0.02  # m of shortfall that needs none
MOST_CRAMPED = 0.5  # m of that miss
CROSSED = 0.1  # m by which the feet may pass each other
# What each of these adds to the effort of a move.
JUMP_COST = 0.6  # a metre of shortfall
STEEP_JUMP_COST = 0.8  # more, for that and for the jump itself, times the sine of the overhang
JUMP_EFFORT = 0.4  # of the jump itself
WEAK_JUMP_COST = 0.5  # more, from holds that bear one body weight
USE_COSTS = (0.0, 0.0, 0.2, 0.22)  # a foot, by its use
SMEAR_COST = 0.08
STEEP_SMEAR_COST = 0.3  # more, times that sine. A free leg flags by itself.
CRAMPED_COST = 1.5  # a metre by which the limbs miss their ranges before the hand leaves
CAMPUS_COST = 0.28  # having no foot on, and nothing to stop a swing
# These three follow how often the simulated elite profile made 1,400 tries on a board.
SWING_COST = 0.45  # the weight's moment that the holds leave over, which is a barn door
LOCK_COST = 0.5  # a metre by which the trunk must rise toward the holding hand, times that sine
LOOSE_FOOT_COST = 0.33  # having under two feet on holds, times that sine
CAMPUS_LOCK_COST = 2.5  # in place of LOCK_COST, with no foot on a hold
EASY_LOCK = 0.7  # m from the holding hand down to the trunk
# On an upright wall the hips stay close, so a high foot is hard to place and to stand up on.
BUNCHED_COST = 0.6  # a metre by which a foot is higher than is easy
EASY_DROP = 0.95  # m from the holding hand down to a foot
UPRIGHT = (0.0, 0.15)  # the sines of the overhang over which that ceases
CATCH_SHARE = 0.4  # of a move's effort, that is the stance after it


class FootChoices(Struct):
    """The choices of feet for one move. The model's reaching hand says which move that is."""

    body: ReachModel = pointer(ReachModel)
    origin: int = ints()  # the site that the hand leaves, if that is known
    catch_load: float = floats()  # on the hand that has moved, in the last move asked about
    count: int = ints()
    feet: Indices = ints(CHOICES, 2)
    efforts: Array = floats(CHOICES)
    shortfalls: Array = floats(CHOICES)


@entry_point
def take_stance(body: ReachModel) -> None:
    """Put the model in the easiest pose on its sites."""
    face_sites(body)
    place(body, first_guess(body))
    solve_statics(body)
    minimise_effort(body)


@entry_point
def move_effort(choices: FootChoices) -> float:
    """The effort of the move with the feet where they are. It leaves the model at the end."""
    body = choices.body
    hand = choices.body.reaching
    start = _start_effort(choices)
    if start == math.inf:
        return math.inf
    face_sites(body)
    place(body, first_guess(body))
    left = body.on[2]
    right = body.on[3]
    shortfall = body.shortfall
    trunk = row(body.trunk, 0)
    most = IN_REACH if left == OFF and right == OFF else MOST_SHORTFALL * body.scale
    if body.misfit > MISFIT or shortfall > most:
        return math.inf
    catch = _catch_effort(body, shortfall > IN_REACH)
    choices.catch_load = body.loads[hand]
    body.on[2] = left
    body.on[3] = right
    body.reaching = hand
    body.shortfall = shortfall
    put_row(body.trunk, 0, trunk)
    _hold_still(body)
    during = body.effort
    steepness = max(0.0, -body.face[2, 2])
    awkwardness = _awkwardness(body, steepness)
    if shortfall > IN_REACH:  # both hands pull for a jump, and neither has to hold the end of it
        leaving = body.on[1 - hand] if choices.origin == OFF else choices.origin
        weakness = 1 / (body.sites.holding[body.on[1 - hand]] * body.strengths[1 - hand])
        weakness += 1 / (body.sites.holding[leaving] * body.strengths[hand])
        during = JUMP_EFFORT + STEEP_JUMP_COST * steepness + WEAK_JUMP_COST * weakness / 2
    effort = math.sqrt((1 - CATCH_SHARE) * during**2 + CATCH_SHARE * max(catch, start) ** 2)
    effort += shortfall * (JUMP_COST + STEEP_JUMP_COST * steepness)
    return effort + awkwardness + _foot_cost(body, left) + _foot_cost(body, right)


@jitable
def _awkwardness(body: ReachModel, steepness: float) -> float:
    """What the end of a move adds to its effort, since the body must also get there."""
    holding = row(body.sites.points, body.on[1 - body.reaching])
    under = dot(sub(holding, row(body.trunk, 0)), row(body.face, 1))
    on_holds = 0
    bunched = 0.0
    for foot in range(2, 4):
        if body.on[foot] != OFF:
            on_holds += not body.sites.bare[body.on[foot]]
            drop = dot(sub(holding, row(body.sites.points, body.on[foot])), row(body.face, 1))
            bunched += max(0.0, EASY_DROP - drop / body.scale)
    lock = max(0.0, EASY_LOCK - under / body.scale) * (LOCK_COST if on_holds else CAMPUS_LOCK_COST)
    swing = SWING_COST * min(body.unborne, 1.0)
    bunched *= BUNCHED_COST * (1 - ramp(steepness, UPRIGHT))
    return float(swing + bunched + steepness * (lock + LOOSE_FOOT_COST * (on_holds < 2)))


@jitable
def _start_effort(choices: FootChoices) -> float:
    """The effort of the stance before the hand leaves."""
    body = choices.body
    hand = choices.body.reaching
    if choices.origin == OFF:
        return 0.0
    goal = body.on[hand]
    body.on[hand] = choices.origin
    body.reaching = OFF
    face_sites(body)
    place(body, first_guess(body))
    misfit = body.misfit
    _hold_still(body)
    body.on[hand] = goal
    body.reaching = hand
    return body.effort + CRAMPED_COST * misfit if misfit < MOST_CRAMPED else math.inf


@jitable
def _catch_effort(body: ReachModel, jumped: bool) -> float:
    """The effort after the move. After a jump the feet are off, and perhaps the other hand."""
    other = 1 - body.reaching
    holding = body.on[other]
    body.reaching = OFF
    if jumped:
        body.on[2] = body.on[3] = OFF
        place(body, first_guess(body))
        if body.misfit > MISFIT:
            body.on[other] = OFF
            place(body, first_guess(body))
    _hold_still(body)
    body.on[other] = holding
    return body.effort


@jitable
def _hold_still(body: ReachModel) -> None:
    """Find the effort. With no feet the body hangs under the hands, whatever the wall's angle."""
    solve_statics(body)
    if body.on[2] == OFF and body.on[3] == OFF:
        body.effort = math.sqrt(max(0.0, body.effort**2 - body.unborne**2)) + CAMPUS_COST


@entry_point
def choose_feet(choices: FootChoices) -> None:
    body = choices.body
    kept = scratch(2, PLACES)
    choices.count = 0
    for foot in range(2):
        listed = scratch(LISTED)
        efforts = scratch(KEPT)
        _shortlist(body, 2 + foot, listed)
        kept[foot, :] = OFF
        efforts[:] = math.inf
        for i in range(LISTED):
            if listed[i] != OFF:
                body.on[2 + foot], body.on[3 - foot] = int(listed[i]), OFF
                _keep(kept[foot], efforts, int(listed[i]), move_effort(choices))
    for i in range(PLACES):
        for j in range(PLACES):
            if (i == KEPT or kept[0, i] != OFF) and (j == KEPT or kept[1, j] != OFF):
                _offer(choices, int(kept[0, i]), int(kept[1, j]))


@jitable
def _shortlist(body: ReachModel, foot: int, listed: Array) -> None:
    """List a foot's likeliest sites by reach alone, which is much quicker than balance."""
    sites = body.sites
    hand = body.reaching
    scores = scratch(LISTED)
    holding = row(sites.points, body.on[1 - hand])
    goal = row(sites.points, body.on[hand])
    listed[:] = OFF
    scores[:] = math.inf
    body.on[2] = OFF
    body.on[3] = OFF
    face_sites(body)
    usual = from_axes(body.face, (USUAL_FOOT[0] * (2 * foot - 5), USUAL_FOOT[1], 0.0))
    usual = add_scaled(times(add(holding, goal), 0.5), usual, body.scale)
    for site in range(len(sites.uses)):
        point = row(sites.points, site)
        if sites.uses[site] == HAND or distance(point, holding) > FURTHEST * body.scale:
            continue
        score = distance(point, usual) + SCORE_PER_COST * _foot_cost(body, site)
        if score < scores[LISTED - 1]:
            body.on[foot] = site
            place(body, first_guess(body))
            if body.misfit <= MISFIT:
                _keep(listed, scores, site, score + SCORE_PER_COST * body.shortfall)


@jitable
def _foot_cost(body: ReachModel, site: int) -> float:
    if site == OFF:
        return 0.0
    smear = SMEAR_COST + STEEP_SMEAR_COST * max(0.0, -body.sites.axes[site, 2, 2])
    return float(USE_COSTS[body.sites.uses[site]] + smear * body.sites.bare[site])


@jitable
def _offer(choices: FootChoices, left: int, right: int) -> None:
    body = choices.body
    sites = choices.body.sites
    count = choices.count
    if left != OFF and right != OFF:
        apart = sub(row(sites.points, right), row(sites.points, left))
        if dot(apart, row(sites.axes[left], 0)) < -CROSSED:
            return
    body.on[2], body.on[3] = choices.feet[count, 0], choices.feet[count, 1] = left, right
    choices.efforts[count] = move_effort(choices)
    choices.shortfalls[count] = body.shortfall
    choices.count = count + (choices.efforts[count] < math.inf)


@jitable
def _keep(kept: Array, efforts: Array, site: int, effort: float) -> None:
    rank = len(efforts) - 1
    if effort < efforts[rank]:
        while rank and effort < efforts[rank - 1]:
            kept[rank] = kept[rank - 1]
            efforts[rank] = efforts[rank - 1]
            rank -= 1
        kept[rank] = site
        efforts[rank] = effort
