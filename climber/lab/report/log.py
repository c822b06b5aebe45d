"""What a report needs of a run, kept as it goes, so that a long one costs little memory."""

from array import array

import numpy as np

from climber.base.terms import Array
from climber.sim.frame import Energy, Event, Frame

FIRST_STRIDE = 4  # ticks from one picture to the next: 15 a second
MOST_PICTURES = 320  # past this, every other one is dropped
SERIES = (
    "t",
    "budget",
    "cancel",
    "pursue",
    "loads",
    "reserves",
    "chalk",
    "keyjoint_reserves",
    "trunk_reserve",
    "hip_twist",
)


class RunLog:
    """Every tick's numbers, and the frames to draw."""

    def __init__(self) -> None:
        self.events: list[tuple[float, Event]] = []
        self.ticks = 0
        self._columns = {name: array("d") for name in (*SERIES, "forces", "energy")}
        self._kept: list[Frame] = []
        self._stride = FIRST_STRIDE

    def add(self, frame: Frame) -> None:
        values = {name: getattr(frame, name) for name in SERIES}
        values |= {"forces": np.linalg.norm(frame.hold_forces, axis=1), "energy": frame.energy}
        for name, value in values.items():
            self._columns[name].frombytes(np.asarray(value, float).tobytes())
        self.events += [(frame.t, event) for event in frame.events]
        if self.ticks % self._stride == 0:
            self._kept.append(frame)
        if len(self._kept) > MOST_PICTURES:
            self._kept = self._kept[::2]
            self._stride = self._stride * 2
        self.last = frame
        self.ticks += 1

    @property
    def frames(self) -> list[Frame]:
        """The frames to draw: evenly spaced, with the first and the last."""
        return self._kept if self._kept[-1] is self.last else [*self._kept, self.last]

    def series(self, name: str) -> Array:
        """One of ``SERIES``, "forces" or "energy", with a row for each tick."""
        return np.array(self._columns[name]).reshape(self.ticks, -1)

    def energy(self, name: str) -> Array:
        """One field of ``Energy``, for each tick."""
        return self.series("energy")[:, Energy._fields.index(name)]
