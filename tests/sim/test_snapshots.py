"""A snapshot misses nothing: two simulations that restore one agree in all that they hold."""

import dataclasses
from enum import Enum

import numpy as np
import pytest

from climber import Command, Simulation, load_script, load_wall, run
from climber.base.compiled import Struct
from climber.base.terms import LIMBS
from climber.physics.wall_bodies import WallBodies
from climber.wall.catalog import script_beside
from climber.wall.model import Wall

# Scratch space that is written before it is read, caches, and the engine's own ids. Anything else
# that a simulation can reach must be in its snapshot.
NOT_STATE = {
    "Controller": "_workspace _muscles _limits _tuning qps",
    "TargetPose": "ik",
    "Climber": "_qps events",
    "Limbs": "_events",
    "Context": "events limp clipped hanging outside",
    "Rig": "limb_ik collider",
    "Solids": "asked on_rock queried points distances normals",
    "MovingPanels": "stepped carried last_rotations last_shifts coming ray hit",
    "Articulation": "client result _pins _write",
    "WorkMeter": "result",
    "World": "client _disconnect _step_seconds _gains",
    "ErrorCorrection": "joint_gap",
    "CapsuleBody": "_shapes _body",
    "Ticker": "_frames _drag",
    "Simulation": "_start",
}


def contents(thing, path, seen, found):
    """Every number and word that can be reached from a thing, by its path."""
    if isinstance(thing, np.ndarray):
        found[path] = thing.tobytes()
    elif isinstance(thing, np.random.Generator):
        found[path] = repr(thing.bit_generator.state)
    elif thing is None or isinstance(thing, str | bytes | int | float | Enum | set | np.generic):
        found[path] = thing
    elif id(thing) not in seen and not isinstance(thing, Wall | WallBodies) and not callable(thing):
        if not isinstance(thing, tuple | list):
            seen.add(id(thing))
        left_out = NOT_STATE.get(type(thing).__name__, "").split()
        for name, value in members(thing):
            if name not in left_out:
                contents(value, f"{path}.{name}", seen, found)
    return found


def members(thing):
    if isinstance(thing, Struct):
        return thing.__getstate__().items()
    if isinstance(thing, dict):
        return thing.items()
    if hasattr(thing, "_asdict"):
        return thing._asdict().items()
    if isinstance(thing, tuple | list):
        return enumerate(thing)
    if dataclasses.is_dataclass(thing):
        return ((field.name, getattr(thing, field.name)) for field in dataclasses.fields(thing))
    return vars(thing).items()


def differences(one, other):
    first, second = (contents(sim, "sim", set(), {}) for sim in (one, other))
    assert len(first) > 300
    return sorted(path for path in first | second if first.get(path) != second.get(path))


@pytest.mark.parametrize(
    ("name", "seconds"), [("hooks", 3), ("gale", 2), ("ferry", 2), ("lead", 8), ("stealth", 2)]
)
def test_simulations_with_different_pasts_are_alike_after_one_restore(name, seconds):
    wall = load_wall(name)
    script = load_script(script_beside(wall), wall)
    one, other = Simulation(wall, script.settings), Simulation(wall, script.settings)
    list(run(one, script, seconds))
    one.step(Command(assist=True))
    other.step(Command(release=LIMBS, limp=True, push=(30, -60, 0)))
    list(run(other, seconds=1.5))
    assert differences(one, other)
    snapshot = one.snapshot()
    one.restore(snapshot)
    other.restore(snapshot)
    assert differences(one, other) == []
