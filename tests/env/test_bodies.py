"""The body that the environment simulates."""

import bodies
import gymnasium
import pytest

import climber.env  # noqa: F401
from climber import Settings


@pytest.mark.parametrize(
    ("settings", "model"),
    [
        (None, "rigid"),
        ({"body.mass": 60}, "rigid"),
        (Settings().override({"body.mass": 60}), "rigid"),
        ({"Body.Model": "human"}, "human"),
    ],
)
def test_it_is_rigid_unless_the_settings_name_another(settings, model):
    with gymnasium.make("Climber-v0", settings=settings) as env:
        assert env.unwrapped._simulation.settings.body.model == model


@pytest.mark.parametrize(
    ("wall", "observed", "targets", "holds"), [("ladder", 542, 19, 53), ("gaps", 567, 24, 62)]
)
def test_the_spaces_are_those_of_the_first_release(wall, observed, targets, holds):
    spaces = gymnasium.spaces
    for mode, actions in (
        ("targets", spaces.Box(-1, 1, (targets,))),
        ("holds", spaces.Discrete(holds)),
    ):
        with gymnasium.make("Climber-v0", wall=wall, actions=mode) as env:
            assert env.observation_space == spaces.Box(-10, 10, (observed,))
            assert env.action_space == actions


def test_a_body_with_more_hinges_has_the_same_spaces(tmp_path):
    (tmp_path / "own.urdf").write_text(bodies.with_a_waist(), "utf-8")
    settings = Settings().override({"body.model": tmp_path / "own.urdf"})
    with (
        gymnasium.make("Climber-v0") as usual,
        gymnasium.make("Climber-v0", settings=settings) as own,
    ):
        assert own.observation_space == usual.observation_space
        observation, _ = own.reset(seed=0)
        angles = own.unwrapped.frame.joint_angles
        assert len(angles) == 19
        assert observation[own.unwrapped.layout["joint_angles"]] == pytest.approx(angles[:18])
