"""Small walls and runs, so that a physics test reads as a physical claim."""

import math

import numpy as np

from climber import Command, Settings, Simulation
from climber.base.terms import LIMBS, TICKS_PER_SECOND
from climber.wall.model import Wall
from climber.wall.parts.holds import Hold
from climber.wall.parts.panels import Panel
from climber.wall.parts.routes import Route

RUNG = 0.3
MODEL = "human"  # of `climber`. The fixture `each_body` changes it.


def wall_of(holds, start, overhang=0, heading=0, lift=0.0, finish=(), motion=None, wind=None):
    """One panel. `holds` maps an id to (right, up), then any of kind, rotation and size."""
    panel = Panel("main", (0.0, 0.0, lift), (3.0, 6.0), overhang, heading, motion=motion)
    made = {id: Hold(id, panel, at[:2], *(at[2:] or ("jug",))) for id, at in holds.items()}
    route = Route({limb: id for limb, id in zip(LIMBS, start, strict=True) if id}, tuple(finish))
    return Wall("Test", (panel,), made, route, wind=wind)


def target(hands=("jug",), overhang=0, feet=("foot",), **more):
    """A square stance. `hands` and `feet` are the holds' kind, then any of rotation and size."""
    holds = {"l": (-0.25, 2.8, *hands), "r": (0.25, 2.8, *hands)}
    holds |= {"a": (-0.25, 1.5, *feet), "b": (0.25, 1.5, *feet)}
    return wall_of(holds, "lrab", overhang, **more)


def stance(overhang=30, rise=0.6, feet=((-0.35, 1.15), (0.35, 1.15)), kind="jug"):
    """The left hand holds `l`, and `top` is `rise` above it. `feet` are right and down from it."""
    holds = {"l": (0.0, 2.8, kind), "r": (0.3, 2.8, kind), "top": (0.3, 2.8 + rise)}
    holds |= {id: (right, 2.8 - down, "foot") for id, (right, down) in zip("ab", feet, strict=True)}
    return wall_of(holds, "lrab", overhang)


def ladder(overhang=0, heading=0, hands=6, feet=2, half_width=0.25, rungs=14, **more):
    """Two columns of jugs, l1 and r1 at the bottom. `feet=None` starts with the feet off."""
    holds = {
        f"{side}{rung}": (sign * half_width, rung * RUNG)
        for rung in range(1, rungs + 1)
        for side, sign in (("l", -1), ("r", 1))
    }
    start = (f"l{hands}", f"r{hands}", feet and f"l{feet}", feet and f"r{feet}")
    return wall_of(holds, start, overhang, heading, finish=(f"l{rungs}", f"r{rungs}"), **more)


def bar(hands=("l", "r"), hold=("jug",), overhang=60):
    """Two holds under a high roof, with nothing to touch for metres around."""
    holds = {"l": (-0.22, 3.0, *hold), "r": (0.22, 3.0, *hold)}
    return wall_of(holds, (*hands, None, None), overhang, lift=2.5)


def climber(wall, **settings):
    """Keywords are settings, with two underscores for a dot."""
    changes = {key.replace("__", "."): value for key, value in settings.items()}
    return Simulation(wall, Settings().override({"body.model": MODEL} | changes))


def play(sim, seconds, **command):
    """Give one command, and return the frames of the next seconds."""
    ticks = round(seconds * TICKS_PER_SECOND)
    return [sim.step(Command(**command))] + [sim.step() for _ in range(ticks - 1)]


def column(frames, name):
    return np.array([getattr(frame, name) for frame in frames])


def energies(frames):
    return np.array([frame.energy.kinetic + frame.energy.potential for frame in frames])


def slips(frames):
    return [
        (frame.t, event.detail)
        for frame in frames
        for event in frame.events
        if event.kind == "slip"
    ]


def step_response(sim, shift=(0, 0.15, 0), seconds=3.0):
    """Seconds to be within 15 mm for good, then metres of overshoot and of late movement."""
    start, step = sim.frame.keyjoints, np.array(shift) @ sim.frame.face
    path = column(play(sim, seconds, shift=shift), "keyjoints") - start
    misses = np.linalg.norm(path - step, axis=2).max(axis=1)
    arrival = (np.flatnonzero(misses > 0.015)[-1] + 1) / TICKS_PER_SECOND
    overshoot = max(0.0, ((path - step) @ step).max() / np.linalg.norm(step))
    jitter = np.linalg.norm(np.ptp(path[-TICKS_PER_SECOND:], axis=0), axis=1).max()
    return (arrival if misses[-1] <= 0.015 else math.inf), overshoot, jitter
