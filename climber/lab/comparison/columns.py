"""The measures that a comparison shows, in the units that suit a table."""

from typing import NamedTuple

from climber.lab.comparison.case import Case

# A missing time is shown as "never" if this other measure has a value, and so was tested.
_EVIDENCE_OF_TRYING = {"arrival": "arrived", "recovery": "shove", "time_to_top": "seconds"}


class Column(NamedTuple):
    """One measure as it is printed and plotted. ``factor`` converts from SI to ``unit``."""

    measure: str
    heading: str
    title: str
    unit: str
    factor: float = 1.0
    digits: int = 0

    def of(self, case: Case) -> float | None:
        """A case's value in this column's unit, or None."""
        value = case.measures[self.measure]
        return None if value is None else value * self.factor

    def text(self, case: Case) -> str:
        """A case's cell: a number, "never", or "-" where the scenario did not test this."""
        if (value := self.of(case)) is not None:
            return f"{value:z.{self.digits}f}"
        return (
            "-" if case.measures.get(_EVIDENCE_OF_TRYING.get(self.measure, "")) is None else "never"
        )


_TOPS = Column("time_to_top", "tops", "Time to top", "s", digits=1)
_OUTSIDE = Column("external_work", "outside", "Outside work", "J")
_ON_FOOT = (
    Column("distance", "distance", "Distance", "m", digits=1),
    Column("top_speed", "top speed", "Top speed", "m/s", digits=1),
    Column("highest", "highest", "Greatest rise", "m", digits=2),
)
_CLIMBING = (
    Column("arrival", "arrives", "Time to arrive", "s", digits=2),
    Column("overshoot", "overshoot", "Overshoot", "mm", 1e3),
    Column("jitter", "jitter", "Jitter", "mm", 1e3),
    Column("sag", "sag", "Sag", "mm", 1e3),
    Column("tilt", "tilt", "Tilt", "deg", digits=1),
    Column("shove", "shoved", "Give to a shove", "mm", 1e3),
    Column("recovery", "recovers", "Time to recover", "s", digits=2),
    Column("carried", "on holds", "Weight on holds", "%", 100),
    Column("spent", "spent", "Budget spent", "J"),
)


def columns_for(cases: list[Case]) -> list[Column]:
    """The columns that the scenario tested in at least one case."""
    tops = [_TOPS] if any(case.measures["topped"] for case in cases) else []
    usual = _CLIMBING if any(case.trajectory.climbing[0] for case in cases) else _ON_FOOT
    tried = [each for each in usual if any(each.text(case) != "-" for case in cases)]
    return [*tops, *tried, _OUTSIDE]
