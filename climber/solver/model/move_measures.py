"""Measures hand moves for their demands: by a guess from the holds, or on the planning model.

An edge is a row of three: the hand that moves, the other hand's site, and the site that it goes to.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from climber.base.terms import Array, Flags, Indices
from climber.solver.model.demands import Moves, stance_load
from climber.solver.model.planner import Planner
from climber.solver.model.sites import OFF
from climber.solver.model.statics import CENTRE_BELOW

USUAL_STRAIN = 1.5  # of the joints, over the plain stance's load, for a pull of 1
SMEARS_LACK = (-0.35, 0.0), (0.0, 1.0)  # the share of a foothold's worth, by the overhang's sine
# What a move is taken to have until it is measured. They are low, so that no good move is missed.
GUESSED_HELD = 0.45
GUESSED_CAUGHT = 0.33
GUESSED_PULL = 1.0
GUESSED_STRETCH = 1.3


class Measured(NamedTuple):
    moves: Moves  # with the guess for a move that is not possible
    possible: Flags
    feet: Indices  # (moves, 2): the feet's sites
    efforts: Array


def guess_moves(model: Planner, edges: Indices, finishing: Flags) -> Moves:
    """The moves as their two holds alone describe them. ``finishing`` marks those that top."""
    hands, held, caught = edges.T
    sites = model.sites
    way = (sites.points[caught] - sites.points[held]) / model.limb_length
    across = np.einsum("ij,ij->i", way, sites.axes[held, 0])
    zeros = np.zeros(len(edges))
    fingers = model.fingers / model.surveyed_fingers
    return Moves(
        sine=-(sites.axes[held, 2, 2] + sites.axes[caught, 2, 2]) / 2,
        span=np.linalg.norm(way, axis=1),
        crossing=np.maximum((1 - 2 * hands) * across, 0),
        shortfall=zeros,
        stretch=zeros + GUESSED_STRETCH,
        footless=zeros,
        match=1.0 * ((held == caught) & ~finishing),
        held_down=fingers * sites.holding[held],
        held_out=fingers * sites.outward[held],
        held_turn=zeros,
        held_statics=zeros + GUESSED_HELD,
        caught_down=fingers * sites.holding[caught],
        caught_out=fingers * sites.outward[caught],
        caught_turn=zeros,
        caught_statics=zeros + GUESSED_CAUGHT,
        pull_statics=zeros + GUESSED_PULL,
        pull=zeros + model.pull,
    )


def measure_moves(model: Planner, edges: Indices, guess: Moves) -> Measured:
    """Make each move on the planning model, with its easiest feet."""
    body = model.reach_model
    count = len(edges)
    possible = np.zeros(count, bool)
    feet = np.full((count, 2), OFF)
    trunks = np.zeros((count, 3))
    faces = np.zeros((count, 3, 3))
    results = np.zeros((count, 4))
    efforts = np.zeros(count)
    for i, (hand, held, caught) in enumerate(edges.tolist()):
        if choices := model.choices(hand, held, caught):
            choice = model.choice(hand, held, caught, OFF, choices[0].feet)
            possible[i] = True
            feet[i] = choice.feet
            efforts[i] = choice.effort
            trunks[i] = body.trunk[0]
            faces[i] = body.face
            loads = body.loads[1 - hand], model.foot_choices.catch_load
            results[i] = *loads, body.strain, choice.shortfall

    sites = model.sites
    hands, held, caught = edges.T
    held_load, catch_load, strain, shortfall = results.T
    sine = -faces[:, 2, 2]
    on_hold = (feet != OFF) & (sites.bare[feet] == 0)
    smears = (feet != OFF).any(axis=1)
    to_feet = np.linalg.norm(sites.points[feet] - sites.points[caught, None], axis=2)
    stretch = (to_feet * on_hold).sum(axis=1) / np.maximum(on_hold.sum(axis=1), 1)

    def in_face(vectors: Array) -> NDArray[np.complex128]:
        """As complex numbers, with right as the real axis and up as the imaginary one."""
        return np.asarray((vectors * (faces[:, 0] + 1j * faces[:, 1])).sum(axis=1))

    def turn(site: Indices, hand: Indices) -> Array:
        """The angle in the face from a site's best pull to the shoulder or the waist, if less."""
        trunk = in_face(trunks - sites.points[site])
        shoulder = trunk + body.offsets[hand, 0] + 1j * body.offsets[hand, 1]
        waist = trunk - 1j * CENTRE_BELOW * body.scale
        angles = np.angle(np.array([shoulder, waist]) * in_face(sites.best[site]).conj())
        return np.asarray(np.where(np.abs(angles[0]) < np.abs(angles[1]), angles[0], angles[1]))

    measured = guess._replace(
        sine=sine,
        shortfall=shortfall / model.limb_length,
        stretch=np.where(on_hold.any(axis=1), stretch / model.limb_length, guess.stretch),
        footless=~on_hold.any(axis=1) * np.where(smears, np.interp(sine, *SMEARS_LACK), 1.0),
        held_turn=turn(held, 1 - hands),
        held_statics=held_load / stance_load(sine, guess.held_down, guess.held_out),
        caught_turn=turn(caught, hands),
        caught_statics=catch_load / stance_load(sine, guess.caught_down, guess.caught_out),
        pull_statics=strain * model.pull / (USUAL_STRAIN * stance_load(sine)),
    )
    moves = Moves(*np.where(possible, measured, guess))
    return Measured(moves, possible, feet, efforts)
