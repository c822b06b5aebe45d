"""A child, a load, an ape index, and a missing hand or foot."""

import pickle

import audit
import numpy as np
import pytest

from climber import Command, InputError, Settings, Simulation, load_wall, run
from climber.base.terms import GRAVITY
from climber.body.ape_index import ape_index_of
from climber.sim.scripts.reader import parse_script
from climber.solver.grading.grader import grade
from climber.solver.solving import solve_repeatably
from climber.wall.format.reader import parse_wall

CHILD = {"body.height": 1.0, "body.mass": 15}


def ladder(rungs, rise=0.3, aside=0.25, hands=6):
    holds = "".join(
        f'[[holds]]\nid = "{side}{n}"\npanel = "main"\nat = [{x}, {rise * n}]\nkind = "jug"\n'
        for n in range(1, rungs + 1)
        for side, x in (("l", -aside), ("r", aside))
    )
    return parse_wall(
        '[[panels]]\nid = "main"\norigin = [0, 0, 0]\nsize = [3, 4]\n'
        f'{holds}[route]\nfinish = ["l{rungs}", "r{rungs}"]\nstart = {{ left_hand = "l{hands}", '
        f'right_hand = "r{hands}", left_foot = "l1", right_foot = "r1" }}'
    )


def solved(wall, changes):
    settings = Settings().override(changes)
    solution = solve_repeatably(wall, settings)
    assert solution.solved, solution.stopped_by
    with Simulation(wall, settings) as simulation:
        frames = list(run(simulation, parse_script(solution.script, wall)))
    assert frames[-1].outcome == "topped"
    assert audit.ghost_force(frames, settings.body.loaded_mass) < 0.03
    assert abs(frames[-1].energy.residual) < 0.02 * frames[-1].energy.gross_muscle_work
    return frames


def test_the_smallest_child_tops_a_childs_ladder():
    frames = solved(ladder(12, rise=0.17, aside=0.14), CHILD)
    assert frames[-1].com[2] - frames[0].com[2] > 0.7


@pytest.mark.parametrize("limb", ["left_hand", "right_hand", "left_foot"])
def test_a_climber_tops_without_a_limb_and_never_uses_it(limb):
    frames = solved(ladder(8), {"body.missing": limb})
    index = ("left_hand", "right_hand", "left_foot").index(limb)
    assert not any(frame.holds[index] for frame in frames)
    assert frames[-1].missing == (limb,)


def test_an_order_to_a_missing_limb_is_refused_and_a_dyno_for_both_hands_is_for_one():
    with Simulation(ladder(8), Settings().override({"body.missing": "left_hand"})) as simulation:
        frame = simulation.step(Command(reach={"left_hand": "l7"}))
        assert [(e.kind, e.detail) for e in frame.events] == [
            ("refused", "The climber has no left hand.")
        ]
        frame = simulation.step(Command(dyno={"left_hand": "r7", "right_hand": "r7"}))
        assert (frame.dyno, frame.events) == ("load", ())


def test_a_missing_limb_has_no_grade():
    result = grade(ladder(7), Settings().override({"body.missing": "right_foot"}))
    assert (result.solved, result.grade) == (True, None)
    assert "both hands and feet" in result.reason


@pytest.mark.parametrize(
    "given", [["right_foot", "left_hand"], "Left hand, right-foot", '["left_hand","right_foot"]']
)
def test_missing_limbs_are_read_as_people_write_them(given):
    settings = Settings().override({"body.missing": given, "body.load": 3, "body.mass": 60})
    assert pickle.loads(pickle.dumps(settings)).body.missing == ("left_hand", "right_foot")
    assert settings.override({"body.missing": "none"}).changes() == {
        "body.mass": 60,
        "body.load": 3,
    }


@pytest.mark.parametrize(
    ("given", "words"),
    [("left_hand+right_hand", "at least one hand"), ("left_arm", "unknown limb"), (3, "a list")],
)
def test_impossible_missing_limbs_are_refused(given, words):
    with pytest.raises(InputError, match=words):
        Settings().override({"body.missing": given})


def test_a_load_hangs_from_the_holds_and_makes_nothing_stronger():
    bare, loaded = (Settings().override({"body.load": load}) for load in (0, 20))
    assert (loaded.body.make_model().strengths == bare.body.make_model().strengths).all()
    frames = []
    for settings in (bare, loaded):
        with Simulation(load_wall("ladder"), settings) as simulation:
            *_, still = run(simulation, seconds=0.5)
            frames.append((still, simulation._climber.ragdoll.anchors.fresh_limits.copy()))
    (_, bare_limits), (still, loaded_limits) = frames
    borne = still.hold_forces[:, 2].sum() + still.contact_force[2]
    assert borne == pytest.approx(90 * GRAVITY, rel=0.01)
    assert (loaded_limits == bare_limits).all()


@pytest.mark.parametrize("model", ["human", "rigid"])
def test_an_ape_index_is_in_metres_and_each_arm_gets_half(model):
    bodies = [
        Settings().override({"body.ape_index": metres, "body.model": model, "body.span": 1.1}).body
        for metres in (-0.05, 0.11)
    ]
    assert ape_index_of(1.75, "male", bodies[0].arm_length, model) == pytest.approx(-0.05)
    gain = np.subtract(*(body.make_model().reach for body in reversed(bodies)))
    assert gain == pytest.approx([0.08, 0.08, 0, 0], abs=1e-6)
