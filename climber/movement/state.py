"""The base class of the state machine's states."""

from dataclasses import dataclass
from typing import ClassVar

from climber.movement.context import Context


@dataclass(kw_only=True)
class State:
    """Plain data, so that a snapshot can copy it."""

    name: ClassVar[str]
    ticks: int = 0  # that it has acted for
    over: bool = False  # it has run its course, and the machine must leave it

    def act(self, context: Context) -> None:
        """Carry and pose the body for a tick, or give the muscles their orders for it."""
