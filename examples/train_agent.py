"""Teach an agent to climb random routes with Stable-Baselines3, and try it on routes that are new.

pip install ".[learn]"
python examples/train_agent.py --record agent.replay
climber replay agent.replay
"""

import argparse
import time
from functools import partial

import gymnasium
import numpy as np
import torch
from gymnasium.wrappers import TransformObservation
from scipy.stats import binomtest
from stable_baselines3 import PPO
from stable_baselines3.common.env_util import make_vec_env
from stable_baselines3.common.vec_env import DummyVecEnv, SubprocVecEnv

import climber.env  # noqa: F401  # registers Climber-v1

# Some thousands of steps cannot make sense of more than a part of the task.
SLOTS = 6
CHOSEN = 3  # of each hand's slots, which are its highest holds
SENSES = ("tips", "held", "finish_progress")
REACHES = [f"reach {hand} {slot}" for hand in ("left_hand", "right_hand") for slot in range(CHOSEN)]
ACTIONS = (*REACHES, "wait", "shift left", "shift right")
ENVIRONMENTS = 4
TRIAL_SEED = 1_000_000  # where the trials' seeds start. Each seed sets a route of its own.


class WholeMoves(gymnasium.Wrapper):
    """After each action the climber pulls up, and waits for the assist to move the feet."""

    def __init__(self, env):
        super().__init__(env)
        self.action_space = gymnasium.spaces.Discrete(len(ACTIONS))
        self.numbers = {name: number for number, name in enumerate(env.unwrapped.action_names)}

    def step(self, action):
        total = 0.0
        for name in self.parts(ACTIONS[action]):
            observation, reward, terminated, truncated, info = self.env.step(self.numbers[name])
            total += reward
            if terminated or truncated:
                break
        return observation, total, terminated, truncated, info

    def parts(self, first):
        yield first
        for name in ("shift up", "wait", "shift up"):
            yield name
            while any(aim is not None for aim in self.unwrapped.frame.aims[2:]):
                yield "wait"


def make_env(grade, seconds, record=None):
    env = gymnasium.make(
        "Climber-v1",
        grade=grade,
        actions="holds",
        slots=SLOTS,
        foot_assist=True,
        seconds=seconds,
        record=record,
    )
    layout = env.unwrapped.layout
    env = WholeMoves(env)

    # Of each hand's slots: where the place is, and how much it holds for a pull from the body.
    every = np.arange(env.observation_space.shape[0])
    places = every[layout["places"]].reshape(4, SLOTS, -1)[:2, :CHOSEN, 1:3]
    grips = every[layout["grips"]].reshape(4, SLOTS, -1)[:2, :CHOSEN, 10]
    kept = np.r_[(*(layout[name] for name in SENSES), places.ravel(), grips.ravel())]
    whole = env.observation_space
    space = gymnasium.spaces.Box(whole.low[kept], whole.high[kept])
    return TransformObservation(env, lambda observation: observation[kept], space)


def train(options):
    envs = make_vec_env(
        partial(make_env, options.grade, options.seconds),
        ENVIRONMENTS,
        seed=options.seed,
        vec_env_cls=SubprocVecEnv if options.parallel else DummyVecEnv,
    )
    agent = PPO(
        "MlpPolicy",
        envs,
        n_steps=min(64, options.steps // ENVIRONMENTS),
        batch_size=min(64, options.steps),
        learning_rate=2e-3,
        gamma=0.8,
        gae_lambda=0.7,
        seed=options.seed,
        device="cpu",
    )
    for fifth in range(1, 6):
        left = options.steps * fifth // 5 - agent.num_timesteps
        if left > 0:
            agent.learn(left, reset_num_timesteps=False)
            returns = [episode["r"] for episode in agent.ep_info_buffer][-20:] or [np.nan]
            print(
                f"{agent.num_timesteps:6} steps: recent return {np.mean(returns):.2f}", flush=True
            )
    envs.close()
    return agent


def measure(name, choose, env, episodes):
    """Print how a policy does, on the same routes as every other."""
    results = []
    for episode in range(episodes):
        observation, _ = env.reset(seed=TRIAL_SEED + episode)
        total, over = 0.0, False
        while not over:
            observation, reward, terminated, truncated, info = env.step(choose(observation))
            total, over = total + reward, terminated or truncated
        results.append((total, info["is_success"], info["outcome"] == "fell"))
    env.close()
    returns, tops, falls = np.array(results).T
    error = returns.std(ddof=1) / np.sqrt(episodes)
    low, high = binomtest(int(tops.sum()), episodes).proportion_ci()
    print(
        f"{name:8} return {returns.mean():5.2f} +- {error:.2f}, topped {tops.sum():.0f} "
        f"({low:.0%} to {high:.0%}) and fell {falls.sum():.0f} of {episodes}"
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--grade", default="3", help="of the routes")
    parser.add_argument("--steps", type=int, default=6400, help="of training")
    parser.add_argument("--episodes", type=int, default=50, help="for each policy's trial")
    parser.add_argument("--seconds", type=float, default=25, help="in an episode, at most")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--parallel", action=argparse.BooleanOptionalAction, default=True)
    parser.add_argument("--record", metavar="F", help="write the agent's trial as a replay")
    parser.add_argument("--save", metavar="F.zip", help="write the trained agent")
    options = parser.parse_args()
    if options.episodes < 2 or options.steps < ENVIRONMENTS:
        parser.error(f"--episodes must be at least 2, and --steps at least {ENVIRONMENTS}")

    torch.set_num_threads(1)  # the network is tiny, and the cores are for the physics
    trial = make_env(options.grade, options.seconds, options.record)
    start = time.perf_counter()
    agent = train(options)
    print(f"Trained in {time.perf_counter() - start:.0f} s")
    if options.save:
        agent.save(options.save)

    baseline = make_env(options.grade, options.seconds)
    baseline.action_space.seed(options.seed)
    measure("random", lambda _: baseline.action_space.sample(), baseline, options.episodes)
    measure("trained", lambda seen: agent.predict(seen)[0], trial, options.episodes)


if __name__ == "__main__":
    main()
