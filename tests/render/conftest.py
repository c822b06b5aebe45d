import pytest

from climber import Command, Simulation, load_wall


@pytest.fixture(scope="session")
def ladder():
    return load_wall("ladder")


@pytest.fixture(scope="session")
def move(ladder):
    """The frames of one second in which the left hand moves up a hold."""
    simulation = Simulation(ladder)
    first = [simulation.frame, simulation.step(Command(reach={"left_hand": "l7"}))]
    return first + [simulation.step(Command()) for _ in range(59)]
