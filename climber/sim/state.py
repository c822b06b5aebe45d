"""What a simulation remembers, besides its body."""

from dataclasses import dataclass, field

import numpy as np

from climber.base.terms import Array
from climber.energy.ledger import Ledger
from climber.movement.sensing.sentries import Watch
from climber.sim.belay import Lead
from climber.sim.foot_assist import AssistState
from climber.sim.outcome import Progress
from climber.wall.wind import Air


@dataclass
class State:
    ledger: Ledger
    random: np.random.Generator
    air: Air | None
    watch: Watch
    progress: Progress = field(default_factory=Progress)
    key: Array = field(default_factory=lambda: np.zeros(3))  # m of shift whose key is still down
    lead: Lead = field(default_factory=Lead)
    assist: AssistState | None = None  # while the foot assist is on
    script_position: object = None
    limp: bool = False
    tick: int = 0
    qp_failures: int = 0  # ticks in which a quadratic program had no solution
