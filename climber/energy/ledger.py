"""The whole body's energy account."""

from dataclasses import dataclass
from operator import add
from typing import NamedTuple

from climber.base.terms import Array

# Where each kind of work stands in the array that one tick's physics steps fill in.
DRIVE = 0  # four places: each anchored limb's work on the body
POSTURE = 4  # four places: each limb's work in reaching and in keeping its shape
SPINE = 8  # the work of the spine and the shoulder girdles
EXTERNAL = 9  # pushes, wind, the rope, moving panels and the comparison laws
LOST = 10  # taken by the joints' tissue and stops, by contacts and by catches
WORK_SIZE = 11
# The accounts of the work done on foot, all of which is external.
MOTOR, JUMP, LANDING, CLING = range(4)
MET = 4184 / 3600  # W/kg: the resting metabolic rate, of 1 kcal for each kilogram and hour


class Energy(NamedTuple):
    """The whole body's account, in joules. All but the first two are totals since the start."""

    kinetic: float
    potential: float
    muscle_work: float  # the keyjoints' work, plus that of reaching and posture
    external_work: float
    dissipated: float
    residual: float
    gross_muscle_work: float  # each limb's work in each tick, summed without its sign
    spent: float  # of the keyjoints' budgets
    # The parts of the external work that were done on foot:
    motor_work: float = 0.0
    jump_work: float = 0.0
    landing_work: float = 0.0
    cling_work: float = 0.0
    gross_motor_work: float = 0.0  # those four in each tick, summed without their signs
    rope_work: float = 0.0  # the part of the external work that the rope did
    metabolic: float = 0.0  # what a person would burn for it, with the resting rate

    @property
    def whole_metabolic(self) -> float | None:
        """None once the motor has worked, as no muscle is simulated on foot."""
        return None if self.gross_motor_work else self.metabolic


@dataclass
class Ledger:
    """Running totals. Each is measured by itself, so the residual can expose a fault."""

    opening: float  # kinetic + potential at the start
    muscle_work: float = 0.0
    gross_muscle_work: float = 0.0
    external_work: float = 0.0
    lost: float = 0.0
    dissipated: float = 0.0
    spent: float = 0.0
    on_foot: tuple[float, float, float, float] = (0.0, 0.0, 0.0, 0.0)
    gross_motor_work: float = 0.0
    rope_work: float = 0.0
    metabolic: float = 0.0

    def book(self, work: Array, spent: float, metabolic: float) -> None:
        """Add one tick."""
        entries = work.tolist()
        done = [*map(add, entries[DRIVE:POSTURE], entries[POSTURE:SPINE]), entries[SPINE]]
        self.muscle_work += sum(done)
        self.gross_muscle_work += sum(map(abs, done))
        self.external_work += entries[EXTERNAL]
        self.spent += spent
        self.metabolic += metabolic
        # The engine hands a little back when it pushes two overlapping shapes apart. That shows
        # in the residual until it is lost again, and is never counted as lost twice.
        self.lost += entries[LOST]
        self.dissipated = max(self.dissipated, self.lost)

    def book_on_foot(self, work: list[float]) -> None:
        """Add the work of the motor and of each named impulse."""
        motor, jump, landing, cling = map(add, self.on_foot, work)
        self.on_foot = motor, jump, landing, cling
        self.external_work += sum(work)
        self.gross_motor_work += sum(map(abs, work))

    def statement(self, kinetic: float, potential: float) -> Energy:
        explained = self.muscle_work + self.external_work - self.dissipated
        return Energy(
            kinetic,
            potential,
            self.muscle_work,
            self.external_work,
            self.dissipated,
            kinetic + potential - self.opening - explained,
            self.gross_muscle_work,
            self.spent,
            *self.on_foot,
            self.gross_motor_work,
            self.rope_work,
            self.metabolic,
        )
