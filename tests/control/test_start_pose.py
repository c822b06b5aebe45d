"""A start that gives the feet nothing."""

import pytest
from scenes import climber, play, wall_of

from climber.base.terms import SEGMENTS

KNEES = [SEGMENTS.index(f"{side}_shank") for side in ("left", "right")]


@pytest.mark.parametrize(("height", "overhang"), [(1.3, 0), (1.6, 0), (1.6, -15), (2.0, 40)])
def test_under_low_holds_the_climber_crouches_and_does_not_kneel(height, overhang):
    holds = {"l": (-0.25, height), "r": (0.25, height)}
    frames = play(climber(wall_of(holds, ("l", "r", None, None), overhang)), 6)
    assert frames[-1].holds[:2] == ("l", "r")
    assert min(frame.segment_positions[KNEES, 2].min() for frame in frames) > 0.15
