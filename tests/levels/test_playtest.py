"""`python benchmarks/levels.py` also has the model player climb every level."""

import pytest

from climber import Simulation, run
from climber.levels import LEVELS, level_named
from climber.levels.playtest import checks
from climber.levels.playtest.bot import hand_moves
from climber.levels.playtest.errors import HumanErrors
from climber.levels.techniques import without


def each(levels):
    return pytest.mark.parametrize("level", levels, ids=lambda level: level.name)


TECHNICAL = [level for level in LEVELS if level.technique]


@each(list(filter(checks.goes_by_clicking, LEVELS)))
def test_an_easy_climb_goes_by_clicking(level):
    assert checks.bot_tops(level)


@each(list(filter(checks.needs_technique, LEVELS)))
def test_a_hard_climb_does_not(level):
    assert not checks.bot_tops(level)


@each(TECHNICAL)
def test_a_hard_climb_fails_without_its_technique(level):
    assert not checks.tops_without_technique(level)


@each([level for level in TECHNICAL if level.name == "pump"])  # the benchmark also has the spire
def test_it_is_fatigue_that_stops_a_climber_who_does_not_rest(level):
    assert checks.tops_without_technique(level, level.settings.override({"fatigue.enabled": False}))


@each(TECHNICAL)
def test_the_start_of_a_hard_climb_can_be_held_while_the_player_thinks(level):
    with Simulation(level.wall(), level.settings) as simulation:
        *_, last = run(simulation, seconds=5)
    assert all(last.holds)


@each([level_named(name) for name in ("gaps", "dyno", "heel", "egyptian")])
def test_a_player_with_delays_and_errors_gets_up(level):
    assert not checks.model_tries(level)[-1].failure


def test_the_bot_keeps_the_hands_moves_and_nothing_else():
    lines = [
        {"wait": 0.3, "reach": "left_foot", "hold": "k", "hook": "heel"},
        {"wait": 0.3, "twist": 60, "shift": [0, 0.1]},
        {"after": 0.1, "dyno": "left_hand", "hold": "a"},
        {"wait": 9, "chalk": "right_hand"},
        {"wait": 0.3, "clip": True},
    ]
    assert hand_moves(lines, 1) == [
        {"wait": 0, "assist": True},
        {"wait": 1, "dyno": "left_hand", "hold": "a"},
        {"wait": 1, "clip": True},
    ]


def test_taking_a_technique_out_leaves_the_other_lines():
    hook = {"wait": 0.3, "reach": "left_foot", "hold": "k", "hook": "heel"}
    turn = {"wait": 0.3, "twist": 60}
    throw = {"wait": 0.3, "dyno": "left_hand", "hold": "a"}
    lines = [hook, turn, throw]
    assert without("turn", lines) == [hook, throw]
    assert without("own feet", lines) == [{"wait": 0, "assist": True}, turn, throw]
    assert without("heel hook", lines)[0] == {"wait": 0.3, "reach": "left_foot", "hold": "k"}
    assert without("deadpoint", lines)[2] == {"wait": 0.3, "reach": "left_hand", "hold": "a"}


def test_a_seed_gives_the_same_delays_and_they_are_a_persons():
    first, again = ([errors.delay(0.55) for _ in range(99)] for errors in map(HumanErrors, (1, 1)))
    assert first == again
    assert 10 < min(first) < 30 < sorted(first)[49] < 36 < max(first)
