"""Says in one line why a run ended badly."""

from climber.base.terms import LIMBS, Event
from climber.sim.frame import Frame
from climber.sim.outcome import SAME_FALL


class EndingWatch:
    """Give it each frame of a run, and then ask for the cause."""

    def __init__(self) -> None:
        self._losses: list[tuple[float, Event]] = []  # the latest slips, and hands' releases
        self._stuck = ""
        self._fall = ""

    def add(self, frame: Frame) -> None:
        for event in frame.events:
            is_hand = event.limb in LIMBS[:2]
            if event.kind == "stuck" and not self._fall:
                self._stuck = f"The script got stuck at {frame.t:.1f} s. {event.detail}"
            elif event.kind == "grab" and is_hand:
                self._fall = ""
            elif event.kind == "slip" or (event.kind == "release" and is_hand):
                recent = [each for each in self._losses if frame.t - each[0] < SAME_FALL]
                self._losses = [*recent, (frame.t, event)]
                if is_hand and not any(frame.holds[:2]) and not self._fall:
                    self._fall = self._first_loss()

    def cause(self, last: Frame) -> str | None:
        """None for a top, and for a run that ended with nothing wrong."""
        if last.outcome == "topped":
            return None
        if last.seen:
            return "A sentry saw the climber."
        causes = [self._stuck]
        if last.outcome == "fell" or (last.rope and last.rope.hanging):
            causes.append(self._fall or f"The climber was down at {last.t:.1f} s.")
        return " ".join(filter(None, causes)) or None

    def _first_loss(self) -> str:
        slips = [(t, event) for t, event in self._losses if event.kind == "slip"]
        if slips:
            return f"The fall began at {slips[0][0]:.1f} s. {slips[0][1].detail}"
        return f"The last hand let go at {self._losses[-1][0]:.1f} s, and caught nothing."
