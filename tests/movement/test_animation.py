"""What the spine and the shoulder girdles do on foot."""

import numpy as np
from courses import Course
from scenes import column


def test_in_a_run_each_shoulder_goes_forward_with_the_other_sides_foot():
    course = Course()
    frames = course.play(2, move=(0, 1))[60:]
    keyjoints, tips = column(frames, "keyjoints"), column(frames, "tips")
    shoulders, hips, feet = (
        pair[:, 1, 1] - pair[:, 0, 1] for pair in (keyjoints[:, :2], keyjoints[:, 2:], tips[:, 2:])
    )
    assert np.ptp(shoulders) > 0.1 > 10 * np.ptp(hips)
    assert np.corrcoef(shoulders, feet)[0, 1] < -0.5


def test_a_shoulder_rises_with_its_arm():
    last = Course().play(1, aim={"right_hand": (0.25, 0.2, 2.4)})[-1]
    assert last.keyjoints[1, 2] - last.keyjoints[0, 2] > 0.05
