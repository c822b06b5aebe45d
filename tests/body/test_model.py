import audit
import bodies
import numpy as np
import pytest
from scenes import climber, column, ladder, play, wall_of

from climber import Settings
from climber.base.terms import LIMBS, SEGMENTS
from climber.body.dynamics import (
    BodyState,
    forward_kinematics,
    inverse_dynamics,
    mass_matrix,
    tip_jacobian_row,
)
from climber.body.engine_spec import articulation_spec
from climber.body.model import build_model
from climber.body.model_file import ModelFile
from climber.body.profiles import PROFILES
from climber.body.ragdoll import Ragdoll
from climber.body.reserves import Reserves
from climber.control.whole_body.ik_limits import target_ik_limits
from climber.physics.articulation import Pin
from climber.physics.world import World


def standing(model):
    body = BodyState(model.sizes)
    body.pose[6] = 1
    forward_kinematics(model, body)
    return body


@pytest.mark.parametrize("build", ["male", "female"])
@pytest.mark.parametrize(("height", "mass"), [(1.55, 50), (1.95, 95)])
def test_the_body_scales_to_its_height_and_mass(build, height, mass):
    model = build_model(height, mass, build)
    levels, radii = standing(model).shape_ends[:, 2], model.shape_radii.repeat(2)
    assert (levels + radii).max() - (levels - radii).min() == pytest.approx(height, rel=0.01)
    assert model.masses.sum() == pytest.approx(mass)


@pytest.mark.parametrize(
    ("build", "arm", "leg"),
    [("male", 2.71 + 1.62 + 0.61, 14.16 + 4.33 + 1.37), ("female", 4.49, 20.88)],
)
def test_the_limbs_have_de_levas_share_of_the_mass(build, arm, leg):
    model = build_model(1.75, 100, build)
    assert model.masses[model.limbs == 0].sum() == pytest.approx(arm, abs=0.05)
    assert model.masses[model.limbs == 3].sum() == pytest.approx(leg, abs=0.05)


@pytest.mark.parametrize("file", ["human", ModelFile("waist.urdf", bodies.with_a_waist())])
def test_our_equations_of_motion_are_the_engines(file):
    model = build_model(1.8, 80, file=file)
    world = World(ladder(), articulation_spec(model))
    ragdoll = Ragdoll(model, world, Reserves(model, 40, 40))
    dofs, body, rng = model.sizes.dofs, ragdoll.body, np.random.default_rng(0)
    pose = np.concatenate([(0, -3, 3), np.array([1, 2, 3, 4]) / 30**0.5, model.stops.mean(axis=1)])
    ragdoll.place(pose, rng.normal(size=dofs))
    hand = model.tip_links[0]
    world.climber.pin([Pin(hand, model.tips[0] - model.centres[hand], 0, body.tips[0])])
    torques, outcome = rng.normal(size=model.sizes.hinges), world.climber.result
    world.climber.apply_torques(torques)
    world.step(1 / 240)
    world.climber.read()

    acceleration = (outcome.velocity - body.velocity) * 240
    jacobian, matrix = np.zeros((3, dofs)), np.zeros((dofs, dofs))
    for axis in range(3):
        tip_jacobian_row(model, body, 0, axis, jacobian[axis])
    applied = np.append(np.zeros(6), torques) - outcome.pin_forces[0] @ jacobian
    mass_matrix(model, body, matrix)
    inverse_dynamics(model, body, np.zeros(dofs), bias := np.empty(dofs))
    inverse_dynamics(model, body, acceleration, needed := np.empty(dofs))
    assert needed == pytest.approx(applied, abs=1e-3)
    assert matrix @ acceleration + bias == pytest.approx(applied, abs=1e-3)


def test_no_muscle_passes_its_peak_torque(monkeypatch):
    step, shares = Ragdoll.apply, []

    def watched(ragdoll, actuation, *rest):
        torques, (back, ahead) = actuation.drive + actuation.posture, ragdoll.model.strengths.T
        shares.append(np.maximum(-torques / back, torques / ahead).max())
        step(ragdoll, actuation, *rest)

    sim = climber(ladder(40), drive__budget=500)
    monkeypatch.setattr(Ragdoll, "apply", watched)
    play(sim, 1, shift=(0.3, 0.3, 0), reach={"right_hand": "r8"})
    assert 0.9 < max(shares) <= 1 + 1e-9


def test_a_limp_body_does_not_pass_through_itself_or_the_ground():
    frames = play(climber(ladder(hands=10, feet=6)), 3, release=LIMBS, limp=True)
    joints = audit.joint_positions(frames)
    knees = joints[:, SEGMENTS.index("left_shank")] - joints[:, SEGMENTS.index("right_shank")]
    assert np.linalg.norm(knees, axis=1).min() > 0.07
    assert joints[:, :, 2].min() > 0
    assert column(frames[-60:], "contact_force")[:, 2].mean() == pytest.approx(70 * 9.81, rel=0.05)


@pytest.mark.parametrize("name", PROFILES)
def test_every_profile_takes_a_start_and_makes_a_move(name):
    sim = climber(ladder(10), body__profile=name)
    assert play(sim, 1.5, reach={"right_hand": "r7"})[-1].holds[1] == "r7"
    assert sim.frame.hold_forces[:, 2].sum() == pytest.approx(
        PROFILES[name]["mass"] * 9.81, rel=0.01
    )


def test_the_default_body_is_its_profile_and_other_settings_adjust_a_profile():
    assert Settings().override({"body.profile": Settings().body.profile}) == Settings()
    body = Settings().override({"body.height": 1.9, "body.profile": "Elite-Female"}).body
    assert (body.height, body.build, body.profile) == (1.9, "female", "elite_female")


def test_a_longer_span_reaches_further():
    def reach(span):
        return climber(wall_of({"a": (0, 3)}, ("a", "a", None, None)), body__span=span).frame.reach

    assert reach(1.06) / reach(1) == pytest.approx([1.06, 1.06, 1, 1])


def test_overhead_reach_and_span_are_those_of_men():
    model = build_model(1.75, 70)
    body, hinge = standing(model), model.hinge_names.index
    sole = (body.shape_ends[:, 2] - model.shape_radii.repeat(2)).min()
    shoulders = body.keyjoints[1, 0] - body.keyjoints[0, 0]
    assert (shoulders + 2 * model.reach[0]) / 1.75 == pytest.approx(1.033, rel=0.02)
    body.pose[7 + hinge("left_shrug")] = target_ik_limits(model).ranges[hinge("left_shrug"), 1]
    forward_kinematics(model, body)
    overhead = body.keyjoints[0, 2] + model.reach[0] - sole
    assert overhead / 1.75 == pytest.approx(1.289, rel=0.02)
