"""Climber-v0, through Gymnasium's own entry points."""

import copy
import pickle
import re
import warnings

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

import climber.env
from climber import InputError, shipped_walls
from climber.env.rewards import WEIGHTS
from climber.sim.replay.reader import load_replay
from climber.sim.replay.rerun import verify
from samples import ROOT

MODES = ("targets", "holds")
SLOTS = 12
WAIT, SHIFT_UP = 4 * SLOTS, 4 * SLOTS + 1


def make(wall="ladder", **arguments):
    return gymnasium.make("Climber-v0", wall=wall, **arguments)


def still(env):
    space = env.action_space
    return np.zeros(space.shape, np.float32) if space.shape else WAIT


def reach(env, limb, hold):
    return env.step(limb * SLOTS + env.unwrapped.places[limb].index(hold))


@pytest.mark.parametrize("actions", MODES)
def test_gymnasiums_checker_has_no_complaint(actions):
    with make(actions=actions) as env, warnings.catch_warnings():
        warnings.simplefilter("error")
        check_env(env.unwrapped, skip_render_check=True)  # test_rendering.py checks the rest


@pytest.mark.parametrize("wall", shipped_walls())
def test_every_shipped_wall_takes_random_actions_of_both_kinds(wall):
    loaded = climber.load_wall(wall)
    for actions in MODES:
        with make(loaded, actions=actions, seconds=0.4) as env:
            env.action_space.seed(1)
            observation, _ = env.reset(seed=1)
            truncated = terminated = False
            while not (truncated or terminated):
                assert observation in env.observation_space
                observation, reward, terminated, truncated, _ = env.step(env.action_space.sample())
                assert np.isfinite(reward)


@pytest.mark.parametrize("wall", ["ladder", "gale"])
def test_a_seed_fixes_the_episodes_after_it_and_they_differ_from_each_other(wall):
    def episodes(env, seed):
        found = []
        for given in (seed, None):
            env.reset(seed=given)
            found.append(env.step(still(env))[0].tobytes())
        return found

    with make(wall) as first, make(wall) as second:
        other_seed = episodes(second, 8)
        assert (same_seed := episodes(first, 7)) == episodes(second, 7)
        assert len({*same_seed, *other_seed}) == 4


def test_the_gusts_are_new_in_each_episode():
    with make("gale") as env:
        winds = []
        for seed in (3, None):
            env.reset(seed=seed)
            winds.append(env.unwrapped.frame.wind)
        assert not np.allclose(*winds)


def test_closing_one_twice_leaves_another_running():
    with make() as other, make() as twin:
        closed = make()
        for env in (other, twin, closed):
            env.reset(seed=0)
        closed.close()
        with make() as heir:  # the engine gives it the closed one's id
            heir.reset(seed=0)
            closed.close()
            expected = twin.step(still(twin))[0]
            for env in (other, heir):
                assert np.array_equal(env.step(still(env))[0], expected)
        with pytest.raises(RuntimeError, match="closed"):
            closed.step(still(closed))


@pytest.mark.parametrize("actions", MODES)
def test_an_action_that_is_not_finite_is_refused_and_changes_nothing(actions):
    with make(actions=actions) as env:
        env.reset(seed=0)
        before = env.unwrapped.frame
        for number in (np.nan, np.inf, -np.inf):
            action = np.array(still(env), float)
            action.flat[-1] = number
            with pytest.raises(ValueError, match="finite"):
                env.step(action)
        wrong = [None, "up", [0, 1], [[0], [1, 2]], *([-1, 1.5, 53] if actions == "holds" else [0])]
        for action in wrong:
            with pytest.raises(ValueError, match="action"):
                env.step(action)
        assert env.unwrapped.frame is before


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"actions": "hold"}, "did you mean 'holds'"),
        ({"slots": 0}, "slots: must be from 1"),
        ({"seconds": float("nan")}, "seconds: must be a finite"),
        ({"rewards": {"joule": 1}}, "did you mean 'joules'"),
        ({"settings": {"drive.budget": -1}}, "drive.budget"),
        ({"wall": "lader"}, "did you mean 'ladder'"),
    ],
)
def test_a_bad_argument_is_named(arguments, message):
    with pytest.raises(InputError, match=message):
        make(**arguments)


def test_sending_the_lower_hand_to_the_next_hold_tops_the_ladder(tmp_path):
    with make(actions="holds", foot_assist=True, record=tmp_path / "agent.replay") as env:
        env.reset(seed=0)
        total = 0.0
        for rung in range(7, 15):
            for hand, side in enumerate("lr"):
                for _ in range(4):  # in which the assist moves a foot
                    total += env.step(SHIFT_UP)[1]
                _, reward, terminated, truncated, info = reach(env, hand, f"{side}{rung}")
                total += reward
                assert env.unwrapped.frame.holds[hand] == f"{side}{rung}"
    assert (terminated, truncated, info["is_success"]) == (True, False, True)
    assert info["progress"] == pytest.approx(8 * 0.3, abs=0.05)
    assert total == pytest.approx(info["progress"] + WEIGHTS["topped"])
    assert load_replay(tmp_path / "agent.replay").takes[0].frames[-1].outcome == "topped"


def test_a_hand_stays_on_while_the_other_has_no_hold():
    with make(actions="holds", seconds=0.2) as env:
        env.reset(seed=0)
        reach(env, 0, "l7")  # cut short
        assert env.unwrapped.action_masks()[[0, SLOTS]].tolist() == [True, False]
        reach(env, 1, "r7")
        assert env.unwrapped.frame.holds[:2] == (None, "r6")


def test_the_observation_says_where_a_slots_hold_is():
    with make(actions="holds") as env:
        observation, _ = env.reset(seed=0)
        inner = env.unwrapped
        slots = observation[inner.layout["places"]].reshape(4, SLOTS, -1)
        assert np.array_equal(slots[:, :, 0].ravel() == 1, inner.action_masks()[:WAIT])
        for limb, holds in enumerate(inner.places):
            offset = slots[limb, 0, 1:4] * inner.frame.reach[limb] @ inner.frame.face
            point = inner.wall.holds[holds[0]].grip_point
            assert inner.frame.keyjoints[limb] + offset == pytest.approx(point, abs=1e-5)


def test_a_hand_takes_bare_rock_higher_up():
    with make("crag", actions="holds") as env:
        env.reset(seed=0)
        inner = env.unwrapped
        height = inner.frame.tips[1, 2]
        _, reward, *_ = env.step(SLOTS)
        assert inner.frame.hold_kinds[1] == "rock"
        assert reward == pytest.approx((inner.frame.tips[1, 2] - height) / 2, abs=0.01)
        assert reward > 0.02


def test_a_button_aims_a_hand_and_letting_it_go_takes_the_hold_there():
    with make() as env:
        env.reset(seed=0)
        inner = env.unwrapped
        for button in (1, 1, *[0] * 8):
            frame, action = inner.frame, still(env)
            way = frame.face @ (inner.wall.holds["l7"].grip_point - frame.keyjoints[0])
            action[3:7] = button, *way / frame.reach[0] / 1.3
            env.step(action)
            assert not (button and inner.frame.holds[0])
        assert inner.frame.holds == ("l7", "r6", "l1", "r1")


def test_a_fall_ends_the_episode_and_the_weights_price_it():
    with make(rewards={"fell": -3, "seconds": -0.5, "progress": 0}) as env:
        start = env.reset(seed=0)[1]["t"]
        let_go, total, terminated = still(env), 0.0, False
        let_go[3::4] = let_go[6::4] = 1
        while not terminated:
            _, reward, terminated, truncated, info = env.step(let_go)
            total += reward
            assert not truncated
        assert info["outcome"] == "fell"
        assert total == pytest.approx(-3 - 0.5 * (info["t"] - start))


COURSE = """
spawn = { at = [0, 0, 0], heading = 90 }
goal = { at = [-5, 0, 0.6], radius = 1.5 }
blocks = [{ centre = [-5, 0, 0.3], size = [3, 5, 0.6] }]
"""


@pytest.mark.parametrize("actions", MODES)
def test_running_and_jumping_by_what_it_senses_reaches_a_courses_goal(actions, tmp_path):
    (tmp_path / "course.toml").write_text(COURSE, "utf-8")
    with make(tmp_path / "course.toml", actions=actions, seconds=5, record=tmp_path / "r") as env:
        (observation, _), layout = env.reset(seed=0), env.unwrapped.layout
        over, total = False, 0.0
        while not over:
            here, step_ahead = env.unwrapped.frame.com[2], observation[layout["ranges"]][13] * 10
            jump = observation[layout["state"]][2] and step_ahead < here - 0.3
            action = WAIT + (12 if jump else 5)
            if actions == "targets":
                action = np.zeros(24)
                action[20:23] = 1, -2 * observation[layout["finish"]][0], jump
            observation, reward, terminated, truncated, info = env.step(action)
            over, total = terminated or truncated, total + reward
    assert info["is_success"]
    left = np.linalg.norm(env.unwrapped.frame.com - (-5, 0, 1.6))
    assert total == pytest.approx(5 - left + WEIGHTS["topped"], abs=0.1)
    replay = load_replay(tmp_path / "r")
    assert {"ground", "jump"} <= {frame.state for frame in replay.takes[0].frames}
    assert verify(replay) is None


def test_being_seen_ends_the_episode(tmp_path):
    (tmp_path / "yard.toml").write_text(COURSE + "sentries = [{ path = [[0, -2, 0]] }]", "utf-8")
    with make(tmp_path / "yard.toml", actions="holds", seconds=5) as env:
        observation, _ = env.reset(seed=0)
        right, _, back = 5 * observation[env.unwrapped.layout["sentry"]][:3]
        assert (right, back) == pytest.approx((-2, 0), abs=0.6)
        terminated = truncated = False
        while not (terminated or truncated):
            _, reward, terminated, truncated, info = env.step(WAIT)
    assert (terminated, info["seen"], info["is_success"]) == (True, True, False)
    assert reward == pytest.approx(WEIGHTS["seen"], abs=0.01)


def test_episodes_on_a_gusty_wall_are_takes_that_verify(tmp_path):
    with make("gale", record=tmp_path / "gale.replay") as env:
        env.action_space.seed(0)
        for seed in (0, None):
            env.reset(seed=seed)
            env.step(env.action_space.sample())
    replay = load_replay(tmp_path / "gale.replay")
    assert len(replay.takes) == 2
    assert verify(replay) is None


def test_vector_environments_agree_in_one_process_and_in_several():
    results = []
    for mode in ("sync", "async"):
        envs = gymnasium.make_vec("Climber-v0", 2, mode, actions="holds", seconds=0.3)
        envs.reset(seed=5)
        steps = [envs.step(np.array([SHIFT_UP, WAIT])) for _ in range(4)]
        envs.close()
        assert [step[3].all() for step in steps] == [False, True, False, False]
        results.append(np.array([step[0] for step in steps]))
    assert np.array_equal(*results)


def test_the_manual_gives_every_part_of_the_observation_with_its_size():
    page = (ROOT / "docs" / "learning.md").read_text(encoding="utf-8")
    with make(on_foot=True) as env:
        parts = [(name, str(part.stop - part.start)) for name, part in env.unwrapped.layout.items()]
    assert (
        re.findall(r"^\| `(\w+)` \| (\d+) \|", page.split("## Observations")[1], re.M)[: len(parts)]
        == parts
    )


def pickled(env):
    return pickle.loads(pickle.dumps(env))


def go_on(env, actions):
    """All that comes of some actions, and then of a new episode."""
    steps = [env.step(action) for action in actions] + [env.reset()]
    return [(observation.tobytes(), *rest) for observation, *rest in steps]


@pytest.mark.parametrize(
    ("wall", "arguments", "duplicate"),
    [
        ("ladder", {}, copy.deepcopy),  # flailing, so that the body rubs on the wall
        ("gale", {"actions": "holds", "foot_assist": True}, pickled),
        ("stealth", {}, copy.deepcopy),
        ("crag", {"actions": "holds"}, pickled),
    ],
)
def test_a_copy_goes_on_exactly_as_the_original_and_outlives_it(wall, arguments, duplicate):
    with make(wall, **arguments) as env:
        env.action_space.seed(2)
        actions = [env.action_space.sample() for _ in range(12)]
        env.reset(seed=2)
        for action in actions[:7]:
            env.step(action)
        twin = duplicate(env)
        expected = go_on(env, actions[7:])
    with twin:
        assert go_on(twin, actions[7:]) == expected


def test_a_copy_made_before_any_reset_works_and_leaves_the_recording_to_the_original(tmp_path):
    with make(record=tmp_path / "agent.replay") as env, pickled(env) as twin:
        assert twin.reset(seed=1)[0].tolist() == env.reset(seed=1)[0].tolist()
        twin.step(still(twin))
        twin.reset()
    assert len(load_replay(tmp_path / "agent.replay").takes) == 1


def test_an_option_of_reset_is_refused_by_name_and_the_episode_goes_on():
    with make() as env:
        env.reset(seed=1, options={})
        before = env.step(still(env))[4]["t"]
        with pytest.raises(InputError, match="start_height"):
            env.reset(options={"start_height": 2})
        assert env.step(still(env))[4]["t"] > before


def test_info_has_the_frames_count_of_failed_quadratic_programs():
    with make() as env:
        assert env.reset(seed=1)[1]["qp_failures"] == 0
        env.unwrapped._simulation._ticker.state.qp_failures = 3
        assert env.step(still(env))[4]["qp_failures"] == 3
