"""What a simulation remembers, besides its body."""

import copy
from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np

from climber.base.errors import InputError
from climber.base.terms import Array
from climber.energy.ledger import Ledger
from climber.movement.sensing.sentries import SentryAlarms
from climber.sim.belay import BelayState
from climber.sim.foot_assist import AssistState
from climber.sim.outcome import Progress
from climber.wall.wind import GustyWind


@dataclass
class RunState:
    ledger: Ledger
    random: np.random.Generator
    air: GustyWind | None
    alarms: SentryAlarms
    progress: Progress = field(default_factory=Progress)
    key: Array = field(default_factory=lambda: np.zeros(3))  # m of shift whose key is still down
    belay: BelayState = field(default_factory=BelayState)
    assist: AssistState | None = None  # while the foot assist is on
    script_position: object = None
    # Of a law and of a fatigue model, each by its kind and its name.
    memories: dict[tuple[str, str], dict[str, Any]] = field(default_factory=dict)
    limp: bool = False
    tick: int = 0
    qp_failures: int = 0  # ticks in which a quadratic program had no solution

    def copy(self) -> Self:
        """Raises ``InputError`` if a user's law or model keeps what cannot be copied."""
        copied: dict[int, Any] = {}
        for (kind, name), memory in self.memories.items():
            try:
                copy.deepcopy(memory, copied)
            except TypeError as error:
                why = f"the memory of {kind} {name!r} cannot be copied: {error}"
                raise InputError(why) from None
        return copy.deepcopy(self, copied)
