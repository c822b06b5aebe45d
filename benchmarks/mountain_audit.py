"""The mountain's script is played once, and audited a minute at a time, as it is too long to keep.

python run_tests.py benchmarks/mountain_audit.py
"""

import itertools

import audit
from watching import assert_well_seen

from climber import Simulation, load_script, run
from climber.levels import joules, level_named

MINUTE = 3600  # ticks


def test_the_script_climbs_past_every_belay_to_the_summit_and_every_joule_is_accounted_for():
    level = level_named("mountain")
    wall = level.wall()
    belays, least_reserve = [], 1.0
    with Simulation(wall, level.settings) as simulation:
        played = run(simulation, load_script(level.script(), wall))
        while frames := list(itertools.islice(played, MINUTE)):
            last = frames[-1]
            belays += [e.hold for frame in frames for e in frame.events if e.kind == "belay"]
            least_reserve = min(least_reserve, *(frame.least_reserve for frame in frames))
            assert audit.overspending(frames, share=0.2) < 1e-9
            if len(frames) > audit.HALF_SECOND:
                assert audit.ghost_force(frames, level.settings.body.mass) < 0.03
            if last.tick <= MINUTE:
                assert_well_seen(level.name, frames)
    assert last.outcome == "topped"
    assert belays == [f"belay {number}" for number in range(1, 8)]
    assert last.com[2] > 200
    assert 20 * 60 < last.t < 40 * 60
    assert least_reserve < 0.5
    assert abs(last.energy.residual) < 0.02 * last.energy.gross_muscle_work
    assert level.medals(last.t, joules(last)) == ("gold", "gold")
