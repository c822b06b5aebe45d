"""A spatial index of holds. A search takes a time that hardly grows with their number."""

from bisect import bisect_left, bisect_right

import numpy as np

from climber.base.terms import Array, Indices


class HoldIndex:
    """Some holds that move together, sorted along the axis on which they spread the most."""

    def __init__(self, points: Array, numbers: Indices) -> None:
        """``points`` are the grip points of all the wall's holds, and ``numbers`` picks some."""
        self._axis = int(np.ptp(points[numbers], axis=0).argmax())
        self._numbers = numbers[np.argsort(points[numbers, self._axis], kind="stable")]
        self._points = points[self._numbers]
        self._places: list[float] = self._points[:, self._axis].tolist()

    def near(self, point: Array, radius: float) -> list[tuple[float, int]]:
        """The squared distance and the number of each hold within a radius of a point, at rest."""
        place = float(point[self._axis])
        first = bisect_left(self._places, place - radius)
        last = bisect_right(self._places, place + radius, first)
        if first == last:
            return []
        ways = self._points[first:last] - point
        squares = np.einsum("ij,ij->i", ways, ways)
        (within,) = (squares <= radius * radius).nonzero()
        return [(squares.item(i), self._numbers.item(first + i)) for i in within.tolist()]
