"""Plays the same waiting lines for climbers of several heights, to see that all of them get up."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from typing import NamedTuple

from climber.base.errors import InputError
from climber.base.terms import HANDS, LIMBS, Array
from climber.sim.frame import Frame
from climber.sim.scripts.playback import RUN_ON_TICKS, ScriptPlayer
from climber.sim.settings import Settings
from climber.sim.simulation import Simulation, Snapshot
from climber.solver.scripts.writer import ScriptLine, script_of
from climber.wall.model import Wall

MOST_REACH_TICKS = 100  # a limb that takes longer gets to its hold by luck, if at all


class EnsembleError(Exception):
    """One of the climbers did not get through the lines."""

    def __init__(self, why: str, gap: Array | None = None) -> None:
        super().__init__(why)
        self.gap = gap  # m from a limb to the hold that it did not get to, in the face's axes


class Checkpoint(NamedTuple):
    """The climbers' states once the moves of a script's first lines have all ended."""

    snapshots: dict[float, Snapshot]  # by height
    line_count: int


def next_wait(lines: Sequence[ScriptLine], index: int) -> int:
    """The index of the first line with ``wait`` after this one, or the number of lines."""
    return next((i for i in range(index + 1, len(lines)) if "wait" in lines[i]), len(lines))


class Ensemble:
    """One simulation for each height. A height that cannot take the wall's start is left out.

    A climber fails by falling, by a slip, or by a reach that is stuck or slow. With ``strict``, so
    does one whose foot slips or who leaves a bolt unclipped.
    """

    def __init__(
        self,
        wall: Wall,
        settings: Settings,
        heights: Iterable[float],
        *,
        strict: bool = False,
        also: Settings | None = None,
    ) -> None:
        """``also`` is another climber, who joins unless one of the same height is there."""
        self._wall = wall
        self._strict = strict
        self._simulations: dict[float, Simulation] = {}
        for height in heights:
            with suppress(InputError):
                body = settings.override({"body.height": height})
                self._simulations[height] = Simulation(wall, body)
        if also and also.body.height not in self._simulations:
            self._simulations[also.body.height] = Simulation(wall, also)
        self._last_to_fail: float | None = None
        self.on_tick: Callable[[], None] = lambda: None
        self.start = Checkpoint({h: each.snapshot() for h, each in self._simulations.items()}, 0)

    def close(self) -> None:
        for simulation in self._simulations.values():
            simulation.close()

    def play(
        self,
        start: Checkpoint,
        lines: Sequence[ScriptLine],
        *,
        hold_ticks: int = 0,
        to_top: bool = False,
    ) -> Checkpoint:
        """Play the lines that come after a checkpoint, for each climber in it.

        The first of them must have ``wait``. Once the moves have ended, each climber must keep the
        holds for ``hold_ticks``, or with ``to_top`` must top. Raises ``EnsembleError`` otherwise.
        """
        script = script_of(lines[start.line_count :], self._wall)
        snapshots = {}
        for height in sorted(start.snapshots, key=lambda height: height != self._last_to_fail):
            simulation = self._simulations[height]
            # A restore is not exact to the last bit, so it is spared where it can be.
            if simulation.frame is not start.snapshots[height].frame:
                simulation.restore(start.snapshots[height])
            simulation.script_position = None
            try:
                self._play(simulation, ScriptPlayer(simulation, script), hold_ticks, to_top)
            except EnsembleError as error:
                self._last_to_fail = height
                raise EnsembleError(
                    f"For a climber of {height:.2f} m: {error}", error.gap
                ) from None
            snapshots[height] = simulation.snapshot()
        return Checkpoint(snapshots, len(lines))

    def _play(
        self, simulation: Simulation, player: ScriptPlayer, hold_ticks: int, to_top: bool
    ) -> None:
        reach_ticks = 0
        ticks_left = RUN_ON_TICKS if to_top else hold_ticks
        while simulation.frame.outcome == "unfinished" and (player.is_waiting or ticks_left):
            ticks_left -= not player.is_waiting
            self.on_tick()
            player.step()
            frame = simulation.frame
            self._check_events(frame)
            gaps = [
                aim - tip
                for aim, tip in zip(frame.aims, frame.tips, strict=True)
                if aim is not None
            ]
            reach_ticks = reach_ticks + 1 if gaps else 0
            if reach_ticks > MOST_REACH_TICKS:
                raise EnsembleError("A limb did not get to its hold.", frame.face @ gaps[0])
        frame = simulation.frame
        if frame.outcome == "fell" or (to_top and frame.outcome != "topped"):
            raise EnsembleError("The climber did not top.")
        if hold_ticks and frame.slipping[list(HANDS)].any():
            raise EnsembleError("A hand was slipping.")
        if (
            to_top
            and self._strict
            and frame.rope
            and len(frame.rope.clipped) < len(self._wall.bolts)
        ):
            raise EnsembleError("A bolt was not clipped.")

    def _check_events(self, frame: Frame) -> None:
        for event in frame.events:
            slipped = event.kind == "slip" and (self._strict or LIMBS.index(event.limb) in HANDS)
            if slipped or event.kind == "stuck":
                raise EnsembleError(event.detail)
