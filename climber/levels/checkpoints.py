"""Going back to the last clip of a roped climb."""

from typing import TYPE_CHECKING

from climber.levels.medals import joules
from climber.sim.frame import Frame

if TYPE_CHECKING:  # the menus list the levels before the engine has loaded
    from climber.sim.simulation import Simulation, Snapshot

STEADY_SPEED = 0.5  # m/s
STEADY_LOAD = 0.9  # of any limb's capacity


class Checkpoints:
    """The checkpoints of one attempt. Going back rewinds the simulation, but not the score."""

    def __init__(self, seconds: float = 0.0, joules: float = 0.0) -> None:
        """The score starts at these, for a climb that goes on from a belay."""
        self._kept: list[tuple[str, Snapshot]] = []
        self._lost_seconds = seconds
        self._lost_joules = joules

    @property
    def bolt(self) -> str | None:
        """The id of the bolt that ``go_back`` goes to. None is the start."""
        return self._kept[-1][0] if self._kept else None

    def watch(self, simulation: "Simulation") -> None:
        """Call it after every step. It keeps the first steady moment after each clip."""
        frame = simulation.frame
        if frame.rope is None:
            return
        while self._kept and self._kept[-1][1].frame.tick > frame.tick:  # time has been rewound
            self._kept.pop()
        if frame.rope.clipped and frame.rope.clipped[-1] != self.bolt and _steady(frame):
            self._kept.append((frame.rope.clipped[-1], simulation.snapshot()))

    def go_back(self, simulation: "Simulation", *, whole_pitch: bool = False) -> Frame:
        """Restore the last checkpoint, or the start if there is none, and return its frame.

        With ``whole_pitch`` that is the last belay's.
        """
        left = simulation.frame
        while whole_pitch and self._kept and self.bolt != (left.rope and left.rope.belay):
            self._kept.pop()
        frame = simulation.restore(self._kept[-1][1]) if self._kept else simulation.reset()
        self._lost_seconds += left.t - frame.t
        self._lost_joules += joules(left) - joules(frame)
        return frame

    def seconds(self, frame: Frame) -> float:
        """The time of the whole attempt, with the parts that were gone back over."""
        return frame.t + self._lost_seconds

    def joules(self, frame: Frame) -> float:
        """The joules of the whole attempt, with the parts that were gone back over."""
        return joules(frame) + self._lost_joules


def _steady(frame: Frame) -> bool:
    """Whether the climber would stay on if left alone."""
    busy = frame.dyno or (frame.rope and frame.rope.clipping)
    holding = sum(hold is not None for hold in frame.holds) >= 3 and not busy
    calm = frame.loads.max() < STEADY_LOAD and not frame.slipping.any()
    if frame.rope and frame.rope.clipped == (frame.rope.belay,):
        return True  # a belay is taken standing on its ledge
    return bool(holding and calm and abs(frame.com_velocity).max() < STEADY_SPEED)
