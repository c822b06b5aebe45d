"""Climber-v1's moves and grips, and what both environments gained: new walls, and no paid fall."""

import copy
import re
import warnings
from dataclasses import replace

import gymnasium
import numpy as np
import pytest
import scenes
from gymnasium.utils.env_checker import check_env

import climber.env  # noqa: F401
from climber import InputError, Settings, load_wall
from climber.base.terms import LIMBS
from climber.env.grips import GRIP_SIZE
from climber.wall.parts.bolts import Bolt
from samples import ROOT


def make(wall=None, version=1, **arguments):
    return gymnasium.make(f"Climber-v{version}", wall=wall, **arguments).unwrapped


def act(env, name):
    return env.step(env.action_names.index(name))


def slot_of(env, limb, hold):
    return env.places[limb].index(hold)


@pytest.mark.parametrize("actions", ["targets", "holds"])
def test_gymnasiums_checker_has_no_complaint(actions):
    with make(["ladder", "slab"], actions=actions) as env, warnings.catch_warnings():
        warnings.simplefilter("error")
        check_env(env, skip_render_check=True)


@pytest.mark.parametrize("wall", ["machine", "crag", "spire", "gaps"])
def test_random_actions_are_all_allowed(wall):
    for actions, settings in (("targets", {}), ("holds", {"body.missing": "left_hand"})):
        with make(wall, actions=actions, settings=settings) as env:
            env.action_space.seed(1)
            env.reset(seed=1)
            for _ in range(6):
                assert env.step(env.action_space.sample())[0] in env.observation_space


@pytest.mark.parametrize("change", [{"kind": "sloper"}, {"friction": 0.7}, {"incut": 20.0}])
def test_a_holds_kind_friction_and_incut_are_in_its_own_slots_grip(change):
    wall = load_wall("ladder")
    other = replace(
        wall, holds={**wall.holds, "l7": replace(wall.holds["l7"], size=0.06, **change)}
    )
    with make(actions="holds") as env:
        grips = [
            env.reset(seed=0, options={"wall": each})[0][env.layout["grips"]]
            for each in (wall, other)
        ]
        gaps = np.abs(np.subtract(*grips)).reshape(4, -1, GRIP_SIZE).max(axis=2)[0]
        assert np.flatnonzero(gaps > 0.01).tolist() == [slot_of(env, 0, "l7")]


def test_a_jug_holds_a_pull_down_and_not_one_up():
    with make("ladder") as env:
        _, _, up, *_, down = env.reset(seed=0)[0][env.layout["held_grips"]][:7]
    assert down > 1.5 > 0.6 > up


def test_the_discrete_actions_turn_hook_chalk_and_jump():
    with make("ladder", actions="holds", slots=20) as env:
        env.reset(seed=0)
        assert len(env.action_masks()) == len(env.action_names) == env.action_space.n
        act(env, "turn right hip in")
        assert env.frame.twist == 55
        act(env, "free hips")
        act(env, f"heel left_foot {slot_of(env, 2, 'l2')}")
        assert env.frame.hooks[2] == "heel"
        env.reset(seed=0)
        act(env, f"reach left_hand {slot_of(env, 0, 'l7')}")
        assert env.frame.chalk[0] < 0.95
        act(env, "chalk left_hand")
        assert env.frame.chalk[0] == 1
        env.reset(seed=0)
        act(env, f"dyno right_hand {slot_of(env, 1, 'r8')}")
        assert env.frame.holds[1] == "r8"
        env.reset(seed=0)
        act(env, f"charge both {slot_of(env, 0, 'l8')}")
        assert (env.frame.dyno, env.frame.awaits_catch) == ("load", True)
        act(env, "launch")
        assert env.frame.dyno in ("launch", "fly")


def test_the_continuous_actions_turn_chalk_and_charge_a_dyno():
    def step(**numbers):
        action = np.zeros(35, np.float32)
        for name, value in numbers.items():
            action[int(name[1:])] = value
        env.step(action)
        return env.frame

    with make("ladder") as env:
        env.reset(seed=0)
        assert step(_19=1, _20=-0.4).twist == pytest.approx(-40)
        assert step().twist is None
        assert [step(_25=1).chalking for _ in range(2)] == [(True, False)] * 2
        env.reset(seed=0)
        way = env.frame.face @ (env.wall.holds["r8"].grip_point - env.frame.keyjoints[1])
        x, y, z = way / (1.3 * env.frame.reach[1])
        assert step(_8=x, _9=y, _10=z, _24=1, _31=1).dyno_charge is not None
        assert step(_31=1).dyno == "load"
        assert step().dyno in ("launch", "fly")


@pytest.mark.parametrize("version", [0, 1])
def test_each_reset_draws_a_wall_unless_it_is_given_one(version):
    names = ["ladder", "slab"]
    for walls in (names, lambda random: random.choice(names)):
        with make(walls, version) as env:
            drawn = [env.reset(seed=seed) and env.wall.name for seed in (0, 1, 0)]
            assert (set(drawn), drawn[0]) == ({"Ladder", "Slab"}, drawn[2])
    with make(names, version) as env:
        env.reset(options={"wall": "overhang"})
        with copy.deepcopy(env) as twin:
            action = np.zeros(env.action_space.shape)
            assert (twin.wall.name, *twin.step(action)[0]) == ("Overhang", *env.step(action)[0])
        with pytest.raises(InputError, match="wall"):
            env.reset(options={"wall": 3})


def test_a_grade_gives_a_new_route_each_time_and_a_harder_one_has_smaller_holds():
    def depths(grade):
        with make(grade=grade) as env:
            walls = [env.reset(seed=seed) and env.wall for seed in range(2)]
        assert walls[0] != walls[1]
        return np.median([h.depth for wall in walls for h in wall.holds.values() if h.is_handhold])

    assert depths("4") > 1.5 * depths("7A")


@pytest.mark.parametrize("version", [0, 1])
def test_running_off_the_first_gap_does_not_pay(version):
    with make("gaps", version, actions="holds") as env:
        env.reset(seed=0)
        total, over = 0.0, False
        while not over:
            _, reward, over, _, info = act(env, "run forward")
            total += reward
    assert (info["outcome"], info["progress"] > 5) == ("fell", True)
    assert total == pytest.approx(-1)


def test_the_docs_give_every_part_of_the_observation_its_size():
    rows = re.findall(r"^\| `(\w+)` \| (\d+) \|", (ROOT / "docs/learning.md").read_text(), re.M)
    with make("gaps") as env:
        sizes = {name: part.stop - part.start for name, part in env.layout.items()}
    assert sizes.items() <= {name: int(size) for name, size in rows}.items()


def test_a_drawn_wall_keeps_the_angle_that_it_was_given():
    ladder = load_wall("ladder")
    walls = [Settings().override({"wall.overhang": each}).vary(ladder) for each in (20, 0, 10)]
    with make(walls[0]) as env:
        angles = [env.reset(options={"wall": w}) and env.wall.panels[0].overhang for w in walls]
    assert angles == pytest.approx([20, 0, 10])


def test_a_course_is_refused_where_there_are_no_actions_to_run():
    with make("ladder") as env, pytest.raises(InputError, match="on_foot=True"):
        env.reset(options={"wall": "gaps"})


def test_a_fall_that_the_rope_catches_ends_the_episode_and_does_not_pay():
    wall = scenes.ladder(hands=13, feet=8, rungs=16)
    bolts = (Bolt("b1", (0.0, 3.4), wall.panels[0]),)
    with make(replace(wall, bolts=bolts), actions="holds") as env:
        env.reset(seed=0)
        total = sum(act(env, f"release {limb}")[1] for limb in LIMBS)
        over = False
        while not over:
            _, reward, over, truncated, info = act(env, "wait")
            total += reward
            assert not truncated
        assert env.frame.rope.hanging
    assert (info["outcome"], total) == ("fell", pytest.approx(-1))
