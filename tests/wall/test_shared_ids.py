"""A hold may have a panel's id. A limb on that bare panel is not on the hold."""

from dataclasses import replace

import pytest
from scenes import climber, play, wall_of

from climber import run
from climber.env.places import PlaceFinder
from climber.render.effects.chalk_marks import ChalkMarks
from climber.sim.scripts.reader import parse_script


def wall_with(name):
    """The left foot smears on the panel "main", beside a hold with this name."""
    holds = {"l": (-0.25, 2.8), "r": (0.25, 2.8), "b": (0.25, 1.5), name: (-0.3, 1.75)}
    wall = wall_of(holds, ("l", "r", None, "b"), overhang=-10)
    smear = tuple(wall.panels[0].point(-0.25, 1.5, 0.045).tolist())
    return replace(wall, route=replace(wall.route, start={**wall.route.start, "left_foot": smear}))


@pytest.fixture(scope="module")
def frame():
    frame = play(climber(wall_with("main")), 0.05)[-1]
    assert (frame.holds[2], frame.hold_kinds[2]) == ("main", "face")
    return frame


def test_a_reach_for_the_hold_that_a_limp_climber_ignores_gets_stuck():
    wall = wall_with("main")
    lines = '{"t": 0, "limp": true}\n{"wait": 0, "reach": "left_foot", "hold": "main"}'
    frames = run(climber(wall), parse_script(lines, wall), 0.2)
    assert "stuck" in [event.kind for frame in frames for event in frame.events]


def test_an_agent_is_offered_the_hold(frame):
    assert "main" in PlaceFinder(wall_with("main"), 12).find(frame).goals[2]


def test_a_palm_leaves_its_chalk_on_the_face(frame):
    palm = replace(frame, holds=("main", None, None, None), hold_kinds=("face", None, None, None))
    shared, apart = (ChalkMarks(wall_with(name)).update(palm)[0] for name in ("main", "other"))
    assert len(shared)
    assert shared.tolist() == apart.tolist()
