"""A player who presses anything, for a long time."""

import os

import numpy as np

from climber import Command
from climber.base.terms import LIMBS, TICKS_PER_SECOND
from climber.wall.placed import Placed


def random_commands(sim, seed):
    """Endless. It favours moves that keep it on the wall, so that falls are not all it tries."""
    rng = np.random.default_rng(seed)
    while True:
        frame, roll = sim.frame, rng.random()
        free = [limb for limb in range(4) if frame.holds[limb] is None]
        limb = rng.choice(free) if free and rng.random() < 0.85 else rng.integers(4)
        name, keyjoint = LIMBS[limb], frame.keyjoints[limb]
        near = Placed.at_rest(sim.wall).holds_near(keyjoint, 1.2 * frame.reach[limb])
        if roll < 0.45 and near:
            hook = {name: rng.choice(["heel", "toe"])} if limb >= 2 and roll < 0.1 else {}
            yield Command(reach={name: near[rng.integers(len(near))].id}, hook=hook)
        elif roll < 0.6:
            yield Command(aim={name: tuple(keyjoint + rng.normal(0, 0.5, 3))})
        elif roll < 0.64:
            yield Command(grab=(name,))
        elif roll < 0.7:
            yield Command(release=(name,))
        elif roll < 0.76:
            yield Command(twist=rng.uniform(-90, 90) if roll < 0.745 else "free")
        elif roll < 0.79 and near and limb < 2:  # a deadpoint, if the other hand and a foot are on
            highest = max(near, key=lambda hold: hold.grip_point[2])
            yield Command(dyno={name: highest.id})
        elif roll < 0.93:
            yield Command(shift=tuple(rng.normal((0, 0.1, 0), (0.2, 0.25, 0.1))))
        elif roll < 0.94:
            yield Command(limp=True)
            yield from [None] * rng.integers(60)
            yield Command(limp=False)
        elif roll < 0.96 and near:
            yield Command(dyno={LIMBS[limb % 2]: near[-1].id})
        elif roll < 0.97:
            yield Command(chalk=(LIMBS[limb % 2],))
        else:
            yield Command(push=tuple(rng.normal(0, 50, 3)))
        yield from [None] * rng.integers(45)


def random_runs(sim, seed, seconds):
    """Lists of frames, each from the start until a second after a fall."""
    commands, frames, lying = random_commands(sim, seed), [sim.reset()], 0
    for _ in range(round(seconds * TICKS_PER_SECOND)):
        frames.append(sim.step(next(commands)))
        lying += frames[-1].outcome != "unfinished"
        if lying > TICKS_PER_SECOND:
            yield frames
            frames, lying = [sim.reset()], 0
    yield frames


def random_running(sim, seed):
    """Endless, on foot. It keeps heading for some block, so that walls are what it mostly meets."""
    rng = np.random.default_rng(seed)
    while True:
        frame, roll = sim.frame, rng.random()
        if roll < 0.25:
            x, y, _ = sim.wall.panels[rng.integers(len(sim.wall.panels))].centre - frame.com
            heading = np.degrees(np.arctan2(-x, y)) + rng.normal(0, 15)
            turn = (heading - frame.look[0] + 180) % 360 - 180
            pitch = rng.uniform(-60, 40) - frame.look[1]
            yield Command(move=(0.0, 1.0))
            yield from [Command(turn=(turn / 30, pitch / 30))] * 30
        elif roll < 0.45:
            yield Command(move=tuple(rng.uniform(-1, 1, 2) * (roll > 0.28)))
        elif roll < 0.9:
            yield Command(jump=True)
        elif roll < 0.95:
            yield Command(pull_on=True)
        elif roll < 0.98:
            yield Command(release=LIMBS)
        elif roll < 0.99 or np.linalg.norm(frame.com_velocity) > 7:  # limp, that is a crash
            yield Command(push=tuple(rng.normal(0, 200, 3).clip(-1000, 1000)))
        else:
            yield Command(limp=True)
            yield from [None] * rng.integers(30)
            yield Command(limp=False)
        yield from [None] * rng.integers(1, 35)


# Each of four seeds runs this long: ten minutes in all when asked for, and otherwise two.
RANDOM_SECONDS = 150 if os.environ.get("CLIMBER_LONG_TESTS") else 30
