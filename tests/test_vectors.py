"""The quick forms of NumPy's and SciPy's functions give the same answers."""

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from climber.base.vectors import interpolate, quaternion, rotation_matrix, rotation_vector


@pytest.mark.parametrize("x", [-5, -1, -0.3, 0, 1.7, 4, 9])
def test_interpolate(x):
    table = (-1, 0, 4), (2, 5, -3)
    assert interpolate(x, *table) == pytest.approx(np.interp(x, *table))


def test_rotations():
    for turn in [np.zeros(3), *np.random.default_rng(0).uniform(-1.8, 1.8, (50, 3))]:
        rotation = Rotation.from_rotvec(turn)
        assert rotation_matrix(turn) == pytest.approx(rotation.as_matrix())
        assert rotation_vector(rotation.as_matrix()) == pytest.approx(turn)
        assert abs(quaternion(rotation.as_matrix()) @ rotation.as_quat()) == pytest.approx(1)
