import pickle
import re
from dataclasses import replace
from itertools import groupby, pairwise
from pathlib import Path

import audit
import numpy as np
import pytest
from courses import playground
from monkey import RANDOM_SECONDS, random_running
from scenes import column

from climber import Simulation, load_script, load_wall, run
from climber.base.terms import STATES
from climber.body.model import build_model
from climber.movement.motor_parameters import PRESETS
from climber.movement.state_machine import TRANSITIONS
from climber.sim.trace import trace_row
from climber.wall.catalog import script_beside

DOCS = Path(__file__).parents[2] / "docs" / "on-foot.md"
DRAWN = set(re.findall(r"(\w+) --> (\w+)", DOCS.read_text(encoding="utf-8")))
# Metres, which is one step of the hull into a wall, then degrees of the trunk and of the view.
JOLTS = (0.03, 15, 15)
# The most seconds in each state that only time should end.
BRIEF = {"jump": 3, "fall": 4, "wall_run": 1.5, "wall_climb": 1.5, "muscle_up": 6, "ragdoll": 8}


def undrawn(frames):
    changes = {(a.state, b.state) for a, b in pairwise(frames) if a.state != b.state}
    return {change for change in changes - DRAWN if change[1] != "ragdoll"}


def test_every_state_of_the_interface_has_its_ways_out():
    assert sorted(state.name for state in TRANSITIONS) == sorted(STATES)


def test_the_docs_give_every_number_of_both_presets():
    text = DOCS.read_text(encoding="utf-8")
    for name, human in vars(PRESETS["human"]).items():
        assert f"| `motor.{name}` | {human:g} | {getattr(PRESETS['arcade'], name):g} |" in text


def test_the_rooftop_script_finishes_with_every_move_and_no_jolt():
    wall = load_wall("rooftops")
    sim, script = Simulation(wall), load_script(script_beside(wall), wall)
    frames, snapshots = [], {}
    for frame in run(sim, script):
        frames.append(frame)
        if frame.state not in snapshots:
            snapshots[frame.state] = pickle.dumps(sim.snapshot())
    assert (frames[-1].outcome, frames[-1].seen) == ("topped", False)
    assert set(snapshots) == set(STATES) - {"ragdoll"}
    assert not undrawn(frames)
    assert (audit.jolts(frames)[:2] < (0.005, 15)).all()
    assert audit.degrees_past_range(frames, build_model(1.75, 70)) <= 0

    for snapshot in snapshots.values():
        tick = sim.restore(pickle.loads(snapshot)).tick
        again = list(run(sim, script, 0.5))[-1]
        apart = again.segment_positions - frames[tick + 30].segment_positions
        assert np.abs(apart).max() < 0.001


def test_the_stealth_script_is_seen_if_it_skips_cover():
    wall = load_wall("stealth")
    script = load_script(script_beside(wall), wall)
    frames = list(run(Simulation(wall), script))
    assert (frames[-1].outcome, frames[-1].seen) == ("topped", False)
    bare = replace(wall, panels=tuple(replace(block, tags=()) for block in wall.panels))
    assert any(frame.seen for frame in run(Simulation(bare), script))


@pytest.mark.parametrize(
    ("seed", "settings"),
    [
        (1, {}),
        (2, {"body__height": 1.55, "body__build": "female"}),
        (3, {"motor__preset": "arcade"}),
        (4, {"motor__preset": "arcade", "motor__speed": 20, "motor__sprint": 20}),
    ],
)
def test_random_input_never_tunnels_sticks_or_gives_a_nan(seed, settings):
    """In a closed room whose walls are 5 cm thick."""
    sim = playground(**settings).sim
    commands = random_running(sim, seed)
    frames = [sim.step(next(commands)) for _ in range(RANDOM_SECONDS * 60)]
    for name in ("segment_positions", "energy", "com_velocity"):
        assert np.isfinite(column(frames, name)).all()
    assert audit.deepest(frames, sim.wall) < 0
    assert (audit.jolts(frames) < JOLTS).all()
    assert not undrawn(frames)
    for state, stay in groupby(frame.state for frame in frames):
        assert len(list(stay)) / 60 <= BRIEF.get(state, 40), state
    assert len({frame.state for frame in frames}) >= (8 if RANDOM_SECONDS > 60 else 5)
    places = column(frames, "com").reshape(-1, 30 * 60, 3)
    assert np.ptp(places, axis=1).max(axis=1).min() > 2  # it gets about in every half minute


def test_a_reset_on_foot_equals_a_fresh_world():
    def trace(sim):
        commands = random_running(sim, seed=5)
        return [trace_row(sim.step(next(commands))) for _ in range(600)]

    sim = playground().sim
    first = trace(sim)
    sim.reset()
    assert trace(sim) == first
