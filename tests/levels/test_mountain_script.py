"""The mountain's script is played once, and audited a minute at a time, as it is too long to keep.

It goes only where a run repeats bit for bit. On a machine that rounds otherwise, the model player
takes over at the last belay. `python benchmarks/mountain.py play` holds both scripts to the summit.
"""

import itertools

import audit
from watching import assert_well_seen

from climber import Simulation, load_script, run
from climber.levels import joules, level_named
from climber.levels.playtest.on_the_mountain import MountainPlayer

MINUTE = 3600  # ticks


def test_it_is_climbed_past_every_belay_to_the_summit_and_every_joule_is_accounted_for():
    level = level_named("mountain")
    wall = level.wall()
    least_reserve = 1.0
    with Simulation(wall, level.settings) as simulation:
        belays = [simulation.snapshot()]

        def played():
            for frame in run(simulation, load_script(level.script(), wall)):
                if any(event.kind == "belay" for event in frame.events):
                    belays.append(simulation.snapshot())
                yield frame

        script = played()
        while frames := list(itertools.islice(script, MINUTE)):
            least_reserve = min(least_reserve, *(frame.least_reserve for frame in frames))
            assert audit.overspending(frames, share=0.2) < 1e-9
            if len(frames) > audit.HALF_SECOND:
                assert audit.ghost_force(frames, level.settings.body.mass) < 0.03
            if frames[-1].tick <= MINUTE:
                assert_well_seen(level.name, frames)
        if (last := simulation.frame).outcome == "topped":
            assert [each.frame.rope.belay for each in belays[1:]] == [
                f"belay {number}" for number in range(1, 8)
            ]
            assert level.medals(last.t, joules(last)) == ("gold", "gold")
            assert least_reserve < 0.5
        else:
            simulation.restore(belays[-1])
            assert all(pitch.is_topped for pitch in MountainPlayer(simulation, seed=0).ascend())
            last = simulation.frame
    assert (last.outcome, last.rope.belay) == ("topped", "belay 7")
    assert last.com[2] > 200
    assert 20 * 60 < last.t < 40 * 60
    assert abs(last.energy.residual) < 0.02 * last.energy.gross_muscle_work
