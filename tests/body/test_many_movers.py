"""On a wall with many moving panels, the engine holds only those near the climber."""

from dataclasses import replace

import numpy as np
import pytest
from courses import Course, box
from scenes import climber, column, play, target

from climber.base.terms import LIMBS
from climber.physics import moving_panels
from climber.physics.engine import bullet
from climber.wall.model import Wall
from climber.wall.parts.holds import Hold
from climber.wall.parts.motions import Hang, Sway, Swing, Turn
from climber.wall.parts.panels import Panel
from climber.wall.parts.routes import Spawn
from climber.wall.placed import Placed
from climber.wall.sentry import Sentry

SWAY = Sway((0.3, 0, 0), 4)


def avenue(count):
    """Blocks in two rows along +Y, with every kind of motion. The hanging ones start to swing."""
    blocks = []
    for i in range(count):
        x, y = (-1.8, 1.8)[i % 2], 3.0 + 3 * (i // 2)
        motions = (
            SWAY,
            Swing((x, y, 3), (1, 0, 0), 20, 3),
            Turn((x, y, 0), (0, 0, 1), 5),
            Hang((x, y + 0.4, 3), (1, 0.2, 0), 60),
        )
        block = Panel.block(f"b{i}", (x, y, 1.5), (1, 1, 2), 10 * i, 0)
        blocks.append(replace(block, motion=motions[i % 4]))
    return tuple(blocks)


def on_holds(count, motion=None):
    wall = target(motion=motion, lift=0.5)
    return replace(wall, panels=wall.panels + avenue(count))


def on_foot(count):
    return Wall("Avenue", avenue(count), {}, spawn=Spawn((0, 0, 0)))


@pytest.fixture
def all_in_engine(monkeypatch):
    """Calls a function with the engine holding every panel, as the reference."""

    def call(function):
        with monkeypatch.context() as patch:
            patch.setattr(moving_panels, "FEW", 10_000)
            return function()

    return call


@pytest.mark.parametrize(
    ("wall", "command"),
    [(on_holds, {}), (on_holds, {"release": LIMBS, "limp": True}), (on_foot, {"move": (0, 1)})],
)
def test_the_engine_holds_as_few_bodies_among_400_blocks_as_among_40(wall, command):
    def most_bodies(count):
        sim = climber(wall(count))
        frames = (play(sim, 0.25, **(command if i == 0 else {})) for i in range(6))
        return max(bullet.getNumBodies(sim._world.client) for _ in frames)

    assert most_bodies(400) == most_bodies(40) < 12


def test_panels_move_alike_in_the_engine_and_out_of_it(all_in_engine):
    def run():
        return play(climber(on_foot(24)), 5, move=(0, 1))

    frames, reference = run(), all_in_engine(run)
    assert frames[-1].com[1] > 15
    assert np.ptp(column(frames, "panel_shifts")[:, -1], axis=0).max() > 0.5  # one that hangs
    for name in ("panel_shifts", "panel_rotations", "com"):
        assert np.abs(column(frames, name) - column(reference, name)).max() < 1e-6


def test_rays_meet_every_panel_where_it_is():
    far_from_rest = replace(
        Panel.block("far", (0, 3, 3), (1, 1, 1), 0, 0), motion=Sway((0, 7, 0), 8)
    )
    sim = climber(replace(on_foot(0), panels=(*avenue(24), far_from_rest)))
    random = np.random.default_rng(1)
    play(sim, 1, move=(0, 1))
    for _ in range(150):
        frame = sim.step()
        for i, panel in enumerate(sim.wall.panels):
            turn, shift = frame.panel_rotations[i], frame.panel_shifts[i]
            axis = random.integers(3)
            if (out := turn @ panel.axes[axis])[2] < -0.5:
                out = -out
            on_face = turn @ panel.centre + shift + out * panel.extent[axis] / 2
            hit = sim._climber.context.probes.ray(on_face + 0.2 * out, -out, 0.4)
            assert (hit.panel, hit.carrier) == (i, i + 1)
            assert hit.distance == pytest.approx(0.2, abs=0.002)
            assert hit.normal @ out > 0.999


@pytest.mark.parametrize(("aside", "seen"), [(0, False), (3, True)])
def test_a_far_moving_block_hides_the_climber_from_a_sentry(aside, seen):
    screen = replace(Panel.block("screen", (aside, -7, 1.5), (3, 1, 3), 0, 0), motion=SWAY)
    wall = on_foot(20)
    wall = replace(wall, panels=(*wall.panels, screen), sentries=(Sentry(((0, -9, 0),)),))
    assert play(climber(wall), 1)[-1].seen == seen


def test_a_fast_block_from_afar_pushes_the_climber(all_in_engine):
    def run():
        ram = box((-2, 2), (-9, -8), (0.1, 3), motion=Sway((0, 10, 0), 6.5))
        course = Course(ram, parts=lambda blocks: {"panels": blocks + avenue(20)})
        return course.play(1.5)[-1].com

    pushed = run()
    assert pushed[1] > 1.5
    assert pushed == pytest.approx(all_in_engine(run), abs=0.01)


def test_the_climber_rides_a_held_panel_and_a_reset_repeats_the_run():
    sim = climber(on_holds(20, SWAY))

    def run():
        return column(play(sim, 1) + play(sim, 0.5, release=LIMBS), "com")

    first = run()
    sim.reset()
    assert first[59, 0] == pytest.approx(0.3, abs=0.03)
    assert run().tolist() == first.tolist()


def test_holds_are_found_on_any_of_many_moving_panels():
    blocks = avenue(40)
    holds = {block.id: Hold(block.id, block, (0.2, 1), "jug") for block in blocks}
    wall = replace(on_foot(0), panels=blocks, holds=holds)
    frame = play(climber(wall), 0.7)[-1]
    placed = Placed(wall, frame.panel_rotations, frame.panel_shifts)
    for point in placed.grip_points:
        gaps = np.linalg.norm(placed.grip_points - point - 0.1, axis=1)
        expected = [f"b{i}" for i in np.argsort(gaps) if gaps[i] <= 4]
        assert [hold.id for hold in placed.holds_near(point + 0.1, 4)] == expected
