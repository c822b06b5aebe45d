from dataclasses import replace

import audit
import numpy as np
import pytest
from scenes import climber, column, play, slips, target

from climber.base.terms import LIMBS
from climber.wall.model import Wall
from climber.wall.parts.holds import Hold
from climber.wall.parts.motions import Hang, Sway, Swing, Turn
from climber.wall.parts.panels import Panel
from climber.wall.parts.routes import Route
from climber.wall.wind import GustyWind, Wind

GALE = Wind((25, 0, 0))
SWAY = Sway((0.3, 0, 0), 4)


def on_panel(frames):
    """The keyjoints as they would be with the panel at rest."""
    return np.array([(f.keyjoints - f.panel_shifts[0]) @ f.panel_rotations[0] for f in frames])


def test_a_side_wind_shifts_the_hold_loads_by_its_drag():
    still, windy = (play(climber(target(wind=wind)), 2)[-1] for wind in (None, GALE))
    assert 0.2 < windy.drag[0] / (0.6 * 25**2) < 0.8  # m² of drag area, as a person has
    assert (windy.hold_forces - still.hold_forces).sum(axis=0) == pytest.approx(-windy.drag, abs=1)


def test_it_pushes_a_weak_climber_aside_and_under_reset_moves_nothing():
    def pushed(**settings):
        return column(play(climber(target(wind=GALE), **settings), 2), "com")[:, 0].max()

    assert pushed(drive__budget=0.2) > 0.04
    assert abs(pushed(drive__law="reset", drive__budget=0.2)) < 0.002


def test_drag_goes_by_the_speed_through_the_air():
    frames = play(climber(target(lift=4, wind=Wind((0, 0, 0)))), 0.8, release=LIMBS, limp=True)
    assert frames[47].drag[2] > 3 * frames[23].drag[2] > 0
    assert frames[-1].energy.external_work < 0


def test_gusts_have_the_stated_size_and_follow_the_seed():
    air, random, speeds = GustyWind(Wind((10, 0, 0), 0.3, 0.5)), np.random.default_rng(0), []
    for _ in range(40_000):
        air.step(random)
        speeds.append(air.velocity[0])
    assert (np.mean(speeds), np.std(speeds)) == pytest.approx((10, 3), abs=0.4)
    wall = target(wind=Wind((10, 0, 0), 0.3))
    first, again, other = (play(climber(wall, seed=seed), 0.5)[-1].wind for seed in (1, 1, 2))
    assert first.tolist() == again.tolist() != other.tolist()


@pytest.mark.parametrize(
    "motion",
    [
        SWAY,
        Sway((0, 0.2, 0.2), 4),
        Swing((0, 0, 6), (1, 0, 0), 5, 4),
        Turn((0, 0, 2), (0, 0, 1), 12),
    ],
)
def test_the_climber_keeps_its_place_on_a_moving_panel(motion):
    sim = climber(target(motion=motion, lift=0.5))
    frames = [sim.frame, *play(sim, 8)]
    assert not slips(frames)
    assert np.ptp(column(frames, "com"), axis=0).max() > 0.3
    assert np.linalg.norm(on_panel(frames) - on_panel(frames)[0], axis=2).max() < 0.02


def test_letting_go_keeps_the_panels_velocity():
    sim = climber(target(motion=SWAY))
    play(sim, 2)
    frames = play(sim, 0.1, release=LIMBS)
    assert frames[-1].com_velocity[0] == pytest.approx(-0.3 * 2 * np.pi / 4, rel=0.03)


def test_limbs_on_different_panels_each_ride_with_their_own():
    low = Panel("low", (0, 0, 0), (3, 2.2))
    high = Panel("high", (0, 0, 2.3), (3, 2), motion=Sway((0.2, 0, 0), 4))
    places = {
        "l": (high, -0.25, 0.5),
        "r": (high, 0.25, 0.5),
        "a": (low, -0.25, 1.5),
        "b": (low, 0.25, 1.5),
    }
    holds = {id: Hold(id, panel, (x, y), "jug") for id, (panel, x, y) in places.items()}
    wall = Wall("Two", (low, high), holds, Route(dict(zip(LIMBS, "lrab", strict=True)), ()))
    frames = play(climber(wall), 5)
    tips = column(frames, "tips")[:, :, 0]
    assert not slips(frames)
    assert np.ptp(tips, axis=0) == pytest.approx([0.4, 0.4, 0, 0], abs=0.005)
    assert np.ptp(column(frames, "targets")[:, :, 0], axis=0) == pytest.approx(0.2, abs=0.02)


@pytest.mark.parametrize("mass", [30, 150])
def test_a_hanging_panel_tips_to_balance_the_climbers_weight(mass):
    wall = target(motion=Hang((0, 0.1, 6.5), (1, 0, 0), mass), lift=0.5)
    sim = climber(wall)
    start = sim.frame.panel_rotations[0, 2, 1]
    frames = play(sim, 14, shift=(0, 0, 0.2))
    last, panel = frames[-1], wall.panels[0]
    centres = np.array(
        [f.panel_rotations[0] @ panel.centre + f.panel_shifts[0] for f in frames[-480:]]
    )
    both = (mass * centres[:, 1] + 70 * column(frames[-480:], "com")[:, 1]) / (mass + 70)
    assert last.panel_rotations[0, 2, 1] > start + 0.005
    assert both.mean() == pytest.approx(0.1, abs=0.01)


@pytest.mark.parametrize(
    "world",
    [
        {"wind": replace(GALE, gusts=0.3)},
        {"motion": SWAY},
        {"motion": Sway((0, 0, 0.3), 4)},
        {"motion": Hang((0, 0, 6.5), (1, 0, 0), 80)},
    ],
)
def test_the_ledger_closes_with_their_work_booked_as_external(world):
    sim = climber(target(lift=0.5, **world))
    frames = play(sim, 1, shift=(0.2, 0.15, 0)) + play(sim, 1, shift=(-0.35, -0.3, 0.1))
    frames += play(sim, 1, shift=(0.15, 0.2, -0.1))
    assert max(abs(frame.energy.external_work) for frame in frames) > 2
    assert audit.residual_share(frames) < 0.02
    assert audit.ghost_force(frames, mass=70) < 0.03
