"""The mountain's first moves by its script, and its last pitch by the model player.

A whole ascent takes minutes: benchmarks/mountain_audit.py and `mountain.py player` make those.
"""

import audit
from watching import assert_well_seen

from climber import Simulation, load_script, run
from climber.levels import level_named
from climber.levels.playtest.on_the_mountain import MountainPlayer
from climber.wall.catalog import from_belay
from climber.wall.mountain.plan import PITCHES

LEVEL = level_named("mountain")


def test_the_script_sets_off_up_it_and_every_joule_is_accounted_for():
    wall = LEVEL.wall()
    with Simulation(wall, LEVEL.settings) as simulation:
        frames = list(run(simulation, load_script(LEVEL.script(), wall), 40))
    assert max(frame.com[2] for frame in frames) > 3
    assert audit.overspending(frames, share=0.2) < 1e-9
    assert audit.ghost_force(frames, LEVEL.settings.body.mass) < 0.03
    assert abs(frames[-1].energy.residual) < 0.02 * frames[-1].energy.gross_muscle_work
    assert_well_seen(LEVEL.name, frames)


def test_a_model_player_goes_on_from_the_last_belay_to_the_summit():
    """One in three will do, as rounding differs between machines and a climb is chaotic."""
    with Simulation(from_belay(LEVEL.wall(), PITCHES, 4), LEVEL.settings) as simulation:
        for seed in range(3):
            simulation.reset()
            if all(pitch.is_topped for pitch in MountainPlayer(simulation, seed).ascend()):
                break
        assert simulation.frame.outcome == "topped"
        assert simulation.frame.com[2] > 200
