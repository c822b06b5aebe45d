"""Which rows of a long list are in sight."""


class Scrolling:
    """``count`` rows, of which ``room`` fit on the screen. The owner keeps both up to date."""

    def __init__(self) -> None:
        self.count = 0
        self.room = 1
        self._first = 0.0  # a trackpad reports parts of a notch

    @property
    def in_sight(self) -> range:
        first = min(int(self._first), self._last)
        return range(self.count)[first : first + self.room]

    def scroll(self, rows: float) -> None:
        self._first = min(max(self._first + rows, 0), self._last)

    def show(self, row: int) -> None:
        """Scroll as little as will bring a row into sight."""
        self._first = min(max(self.in_sight.start, row - self.room + 1), row)

    @property
    def _last(self) -> int:
        return max(self.count - self.room, 0)
