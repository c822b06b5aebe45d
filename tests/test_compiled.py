import copy
import os
import pickle
import subprocess
import sys
import time
from dataclasses import fields
from itertools import islice

import numpy as np
import pytest
from scenes import climber, ladder, play

from climber import Frame, Simulation, load_script, load_wall, run
from climber.base.compiled.cache import KEPT_DAYS, KEPT_VERSIONS
from climber.base.compiled.entry_points import ENTRY_POINTS
from climber.base.compiled.jitables import full_name
from climber.base.compiled.sharing import compile_cost, share_out, work_order
from climber.body.dynamics import BodyState, forward_kinematics
from climber.body.grip import hand_grip
from climber.body.model import build_model
from climber.control.drive.grip_budget import expected_capacity
from climber.control.drive.planning import plan_forces, set_tasks
from climber.control.targets.ik_step import move_limbs
from climber.control.whole_body.ik import solve_ik
from climber.control.whole_body.joint_torques import compute_torques
from climber.control.whole_body.qp import QuadraticProgram, reset_qp
from climber.sim import simulation
from climber.wall.catalog import script_beside
from climber.wall.contact_site import on_hold
from climber.wall.motion import moving_panels
from climber.wall.parts.motions import Sway, Swing
from climber.wall.placed import Placed
from samples import ROOT

SWING = Swing((0, 0.5, 1), (1, 0.2, 2), 15, 4)
SCALING = """
from climber.base.compiled import Struct, entry_point, floats, jitable, on_compiling
FACTOR = {}
class Pair(Struct):
    values = floats(2)
@jitable
def scaled(value):
    return FACTOR * value
@entry_point
def total(pair: Pair) -> float:
    return scaled(pair.values[0] + pair.values[1])
def main():
    heard = []
    on_compiling(heard.append)
    print(total(Pair(values=[1, 2])), heard[:1], heard[-1:], heard == sorted(heard))
"""
# A callee that is too long to be inlined, under the same name in each version.
LONG_CALLEE = """
import math
from climber.base.compiled import entry_point, jitable
@jitable
def stirred(x):
    y = {}
    return {} + 0 * y
@entry_point
def {}(x: float) -> float:
    return stirred(x) + stirred(2 * x)
"""
TWO_VERSIONS = """
import importlib, pathlib, sys
for value, name in ((1, "first"), (10, "second")):
    text = {!r}.format(" + ".join(f"math.sin(x + {{i}})" for i in range(40)), value, name)
    pathlib.Path(sys.path[-1], "stirring.py").write_text(text, "utf-8")
    sys.modules.pop("stirring", None)
    print(getattr(importlib.import_module("stirring"), name)(0.5))
"""


def python(folder, qp, **settings):
    env = os.environ | settings | {"PYTHONPATH": os.pathsep.join(map(str, (ROOT, folder)))}
    command = [sys.executable, "-B", "-c", qp]
    return subprocess.run(command, env=env, capture_output=True, text=True, check=True).stdout


def test_code_is_compiled_with_progress_once_and_again_when_it_changes_or_is_damaged(tmp_path):
    def output(factor):
        (tmp_path / "scaling.py").write_text(SCALING.format(factor), "utf-8")
        qp = "import scaling; scaling.main()"
        return python(tmp_path, qp, NUMBA_CACHE_DIR=str(tmp_path / "cäche")).strip()

    assert output(2) == "6.0 [0.0] [1.0] True"
    assert output(2) == "6.0 [] [] True"
    (kept,) = tmp_path.rglob("*.nbc")
    kept.write_bytes(kept.read_bytes()[:-100])
    assert output(2) == "6.0 [] [] True"
    assert output(3) == "9.0 [0.0] [1.0] True"


def test_an_entry_point_runs_its_own_copy_of_a_callee_whatever_was_loaded_before(tmp_path):
    program = f"import sys; sys.path.append({str(tmp_path)!r})" + TWO_VERSIONS.format(LONG_CALLEE)
    assert python(tmp_path, program, NUMBA_CACHE_DIR=str(tmp_path)).split() == ["2.0", "20.0"]


def test_a_compile_prunes_machine_code_that_is_long_unused_or_has_many_successors(tmp_path):
    def output(factor):
        (tmp_path / "scaling.py").write_text(SCALING.format(factor), "utf-8")
        python(tmp_path, "import scaling; scaling.main()", NUMBA_CACHE_DIR=str(tmp_path))

    def leave(name, days):
        for ending in ("nbi", "1.nbc"):
            (path := tmp_path / "kernels" / f"{name}.py311.{ending}").touch()
            os.utime(path, (time.time() - days * 86400,) * 2)

    output(2)
    used = set(tmp_path.glob("kernels/*.nb?"))
    for path in used:
        os.utime(path, (0, 0))
    output(2)
    leave("other.function-old", KEPT_DAYS + 1)
    for version in range(KEPT_VERSIONS + 2):
        leave(f"other.function-{version}", version + 1)
    output(3)
    assert all(path.exists() for path in used)
    left = {path.name.split(".")[1] for path in tmp_path.glob("kernels/other.*")}
    assert left == {f"function-{version}" for version in range(KEPT_VERSIONS)}


def test_the_tick_is_shared_out_so_that_no_compiler_has_much_over_its_part():
    sources = [each.source for each in ENTRY_POINTS]
    shares = share_out(sources, 2)
    assert sorted(map(id, shares[0] + shares[1])) == sorted(map(id, sources))
    assert max(map(compile_cost, shares)) < 0.6 * compile_cost(sources)


def test_every_compiler_goes_on_to_the_shares_of_the_others():
    sources = [each.source for each in ENTRY_POINTS]
    shares = share_out(sources, 3)
    for share in shares:
        order = work_order(share, shares)
        assert order[: len(share)] == share
        assert sorted(map(id, order)) == sorted(map(id, sources))


@pytest.mark.parametrize("name", ["ladder", "machine", "gale"])
def test_a_climb_needs_none_of_the_code_that_its_start_leaves_until_later(name, monkeypatch):
    asked = []
    monkeypatch.setattr(simulation, "prepare", lambda sizes, later: asked.extend(later))
    wall = load_wall(name)
    Simulation(wall).close()
    left = [each for each in ENTRY_POINTS if full_name(each.source).startswith(tuple(asked))]
    assert all(any(full_name(each.source).startswith(x) for each in left) for x in asked)
    for each in left:
        for sizes in each.loaded:
            monkeypatch.setitem(each.loaded, sizes, lambda *_, each=each: pytest.fail(str(each)))
    with Simulation(wall) as sim:
        frames = list(islice(run(sim, load_script(script_beside(wall), wall)), 150))
    assert frames[-1].holds != frames[0].holds


def test_marking_code_and_reading_a_wall_do_not_load_the_compiler(tmp_path):
    program = """
import sys, climber, climber.sim.simulation
climber.load_wall("ladder")
print("numba" in sys.modules)
"""
    assert python(tmp_path, program).strip() == "False"


PAST_THE_END = """
from climber.base.compiled import Sizes, Struct, entry_point, floats
class Angles(Struct):
    values = floats("hinges")
    after = floats(4)
@entry_point
def read(angles: Angles, index: int) -> float:
    return angles.values[index]
def main():
    for hinges in (3, 2):
        try:
            print(read(Angles(Sizes._make([hinges] * len(Sizes._fields)), values=1), 2))
        except IndexError:
            print("refused")
"""


def test_code_is_compiled_for_each_bodys_sizes_and_can_check_its_bounds(tmp_path):
    (tmp_path / "past.py").write_text(PAST_THE_END, "utf-8")
    settings = {"NUMBA_CACHE_DIR": str(tmp_path / "cache"), "NUMBA_BOUNDSCHECK": "1"}
    assert python(tmp_path, "import past; past.main()", **settings).split() == ["1.0", "refused"]


def test_a_quadratic_program_refuses_more_than_it_has_room_for():
    sizes = build_model(1.75, 70).sizes
    with pytest.raises(IndexError, match="more unknowns"):
        reset_qp(QuadraticProgram(sizes), sizes.width + 1)


def test_a_search_refuses_to_go_without_its_rocks():
    sim = Simulation(load_wall("crag"))
    target = sim._climber.target
    move_limbs(target)
    with pytest.raises(RuntimeError, match="query_rocks"):
        solve_ik(target.ik, target.limits)


@pytest.mark.parametrize("ticks", [2, 9, 40])
def test_the_compiled_tick_gives_what_its_source_gives_in_plain_python(ticks):
    sim = climber(ladder(20, motion=SWING))
    play(sim, ticks / 60, reach={"right_hand": "r8"}, shift=(0.1, 0.2, 0))
    torques = []
    for version in (lambda stage: stage, lambda stage: stage.__wrapped__):
        workspace = copy.deepcopy(sim._climber.controller._workspace)
        version(forward_kinematics)(workspace.model, workspace.body)
        version(set_tasks)(workspace)
        version(solve_ik)(workspace.ik, workspace.limits)
        steps = version(plan_forces)(workspace, copy.deepcopy(sim._climber.ragdoll.anchors))
        version(compute_torques)(workspace.muscles, 1 / 60 / steps, steps)
        torques.append(workspace.muscles.actuation.torques)
    assert np.abs(torques[0]).max() > 10
    assert torques[0] == pytest.approx(torques[1], abs=1e-5)


def test_a_copied_struct_has_its_own_memory_and_an_entry_point_refuses_the_wrong_kind():
    model = build_model(1.75, 70)
    body = BodyState(model.sizes)
    twin = pickle.loads(pickle.dumps(body))
    twin.pose[2], twin.pose[6] = 5, 1
    forward_kinematics(model, twin)
    assert (twin.origins[0, 2], body.origins.any()) == (5, False)
    with pytest.raises(Exception, match="BodyModel"):
        forward_kinematics(body, body)


def test_a_frame_has_every_field_and_outlives_its_tick():
    sim = climber(ladder())
    frame = play(sim, 0.1, reach={"right_hand": "r8"})[-1]
    kept = pickle.dumps(frame)
    play(sim, 1, shift=(0, 0.2, 0))
    assert set(vars(frame)) == {field.name for field in fields(Frame)}
    assert pickle.dumps(frame) == kept


@pytest.mark.parametrize("motion", [Sway((0.3, 0.1, 0), 3), SWING])
def test_moving_panels_and_their_holds_are_where_the_plain_formulas_put_them(motion):
    sim = climber(wall := ladder(motion=motion))
    frame = play(sim, 0.7, aim={"right_hand": tuple(wall.holds["r7"].grip_point)})[-1]
    (mover,) = moving_panels(wall)
    rotation, shift = mover.transform_at(mover.travel_at(frame.t))
    assert frame.panel_rotations[0] == pytest.approx(rotation, abs=1e-6)
    assert frame.panel_shifts[0] == pytest.approx(shift, abs=1e-6)

    grip = hand_grip(on_hold(wall.holds["r7"]), sim.settings.body.fingers)
    grip = grip._replace(directions=grip.directions @ rotation.T)
    weights = expected_capacity(grip, frame.keyjoints[1] - frame.aims[1], pulling=True)
    strength = sim._climber.ragdoll.anchors.strengths[1]
    assert frame.aimed_capacities[1] == pytest.approx(weights * 70 * 9.81 * strength, rel=1e-4)

    placed = Placed(wall, frame.panel_rotations, frame.panel_shifts)
    for point in np.random.default_rng(0).normal((0, 0, 2), 0.7, (50, 3)):
        distances = np.linalg.norm(placed.grip_points - point, axis=1)
        near = [wall.holds_in_order[i] for i in np.argsort(distances) if distances[i] <= 0.9]
        assert placed.holds_near(point, 0.9) == near
