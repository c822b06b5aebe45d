"""What speed is measured against: PyBullet's own humanoid on four pins, with no control."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from inspect import isbuiltin
from pathlib import Path
from typing import Any

import pybullet_data

from climber.base.terms import GRAVITY, TICK
from climber.physics.engine import bullet, engine_file

MODEL = Path(pybullet_data.getDataPath(), "mjcf", "humanoid_symmetric_no_ground.xml")
PINNED = (b"left_lower_arm", b"right_lower_arm", b"left_foot", b"right_foot")
SUBSTEPS = 4
ITERATIONS = 50


class Yardstick:
    def __init__(self) -> None:
        self.client = client = bullet.connect(bullet.DIRECT)
        with engine_file(MODEL.name, MODEL.read_bytes()) as path:
            (body,) = bullet.loadMJCF(path, physicsClientId=client)
        bullet.setGravity(0, 0, -GRAVITY, physicsClientId=client)
        bullet.setPhysicsEngineParameter(
            fixedTimeStep=TICK,
            numSubSteps=SUBSTEPS,
            numSolverIterations=ITERATIONS,
            physicsClientId=client,
        )
        for link in range(bullet.getNumJoints(body, client)):
            if bullet.getJointInfo(body, link, client)[12] in PINNED:
                place = bullet.getLinkState(body, link, physicsClientId=client)[0]
                bullet.createConstraint(
                    *(body, link, -1, -1, bullet.JOINT_POINT2POINT, (0, 0, 0), (0, 0, 0), place),
                    physicsClientId=client,
                )

    def advance(self, ticks: int) -> None:
        step = bullet.stepSimulation
        client = self.client
        for _ in range(ticks):
            step(client)

    def close(self) -> None:
        bullet.disconnect(self.client)


@contextmanager
def engine_calls_wrapped(
    wrap: Callable[[Callable[..., Any]], Callable[..., Any]],
) -> Iterator[None]:
    """Replaces every function of the engine for a while, so that its calls can be timed."""
    plain = {name: each for name, each in vars(bullet).items() if isbuiltin(each)}
    vars(bullet).update({name: wrap(each) for name, each in plain.items()})
    try:
        yield
    finally:
        vars(bullet).update(plain)
