"""Taking holds from the ground."""

import pytest

from climber import Command, Settings, Simulation
from climber.wall.format.reader import parse_wall

TEXT = """
panels = [{ id = "main", origin = [0, 0, 0], size = [3, 3] }]
holds = [
    { id = "low", panel = "main", at = [0, 1.7], kind = "jug" },
    { id = "top", panel = "main", at = [0, 2.8], kind = "jug" },
]
spawn = { at = [0, -0.45, 0] }
[route]
finish = ["top"]
"""
PULL_ON = Command(reach={"left_hand": "low", "right_hand": "low"})


def climbing_frames(simulation):
    frames = [simulation.step(PULL_ON), *(simulation.step() for _ in range(60))]
    return [frame for frame in frames if frame.state == "climb"]


@pytest.mark.parametrize(("rule", "feet"), [("", "ground"), ("footless = true", None)])
def test_the_feet_stay_on_the_ground_only_where_the_rules_allow(rule, feet):
    first = climbing_frames(Simulation(parse_wall(TEXT + rule)))[0]
    assert first.hold_kinds[2:] == (feet, feet)


def test_tired_forearms_are_tired_from_the_first_tick():
    simulation = Simulation(parse_wall(TEXT), Settings().override({"body.recovery": 1000}))
    for forearm in simulation._climber.limbs.state.forearms:
        forearm.reserve = 0.3
    first, second = climbing_frames(simulation)[:2]
    assert first.budget.sum() == pytest.approx(second.budget.sum(), rel=0.05)
