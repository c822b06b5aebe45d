import pytest
from hypothesis import settings

import samples
from climber import load_wall
from climber.wall.model import Wall

# The same examples on every run, and no deadline: a first call may have to compile its kernel.
settings.register_profile("climber", deadline=None, derandomize=True)
settings.load_profile("climber")


@pytest.fixture(scope="session")
def sample_wall() -> Wall:
    return load_wall(samples.WALL)
