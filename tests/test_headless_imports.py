"""The solver and the environment work without loading anything that draws."""

import pytest
from experiments import python

from samples import WALL

DRAWING = ("climber.render", "pyglet", "matplotlib", "PIL")

SOLVING = f"""
import climber.solver
from climber.solver import generate, grade, solve

assert solve(climber.load_wall({str(WALL)!r})).solved
"""

STEPPING = """
import gymnasium
import climber.env

for wall, actions in (("ladder", "holds"), ("rooftops", "targets")):
    env = gymnasium.make("Climber-v0", wall=wall, actions=actions, render_mode="rgb_array")
    env.reset(seed=0)
    env.action_space.seed(0)
    env.step(env.action_space.sample())
    env.close()
"""


@pytest.mark.parametrize("program", [SOLVING, STEPPING], ids=["solver", "environment"])
def test_nothing_that_draws_is_loaded(program, tmp_path):
    loaded = python(tmp_path, "-c", f"{program}\nimport sys\nprint(*sys.modules)").split()
    assert "climber.sim.simulation" in loaded
    assert [name for name in DRAWING if name in loaded] == []
