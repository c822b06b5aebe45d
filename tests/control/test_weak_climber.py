"""A climber on a few joules a tick: the posture gives way, and the steps get shorter."""

import numpy as np
import pytest
from scenes import climber, ladder, play

from climber import Settings, Simulation, load_script, load_wall, run
from climber.control.targets.giving_way import MOST_GIVEN
from climber.control.whole_body.substeps import FAST_STEPS, STEPS
from climber.wall.catalog import script_beside


def test_an_upright_ladder_is_topped_slowly_as_the_posture_takes_back_what_it_gave():
    wall = load_wall("ladder")
    with Simulation(wall, Settings().override({"drive.budget": 1.7})) as simulation:
        posture = simulation._climber.target.posture
        frames = run(simulation, load_script(script_beside(wall), wall))
        given = [np.linalg.norm(posture.given) for _ in frames]
    assert simulation.frame.outcome == "topped"
    assert 0.1 < max(given) <= MOST_GIVEN + 1e-9


def test_on_a_steep_wall_three_joules_climb_as_fast_as_they_do_with_shorter_steps():
    wall = load_wall("ladder")
    script = load_script(script_beside(wall), wall)
    seconds = []
    for steps in (STEPS, FAST_STEPS):
        changes = {"drive.budget": 3, "wall.overhang": 60, "physics.steps": steps}
        with Simulation(wall, Settings().override(changes)) as simulation:
            *_, last = run(simulation, script)
        assert last.outcome == "topped"
        seconds.append(last.t)
    assert seconds[0] == pytest.approx(seconds[1], rel=0.05)


@pytest.mark.parametrize(("shift", "steps"), [(0.0, STEPS), (0.3, FAST_STEPS)])
def test_steps_are_short_only_while_a_small_budget_is_being_spent(shift, steps):
    simulation = climber(ladder(), drive__budget=1.5)
    play(simulation, 0.5)
    play(simulation, 0.25, shift=(0, shift, 0))
    assert simulation._world._step_seconds == pytest.approx(1 / 60 / steps)
