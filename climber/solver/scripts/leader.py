"""One unbroken run of a long climb, and the script of all that it has been told.

A restored state drifts from an unbroken run, so a long script cannot be put together from searches
alone. The leader follows each plan only while it goes, and the next is made from where it then is.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from climber.base.terms import HANDS, LIMBS
from climber.sim.frame import Frame
from climber.sim.replay.poses import state_hash
from climber.sim.scripts.playback import Played, ScriptPlayer
from climber.sim.scripts.reader import CLOCKS
from climber.sim.scripts.script import NOTHING
from climber.sim.simulation import Simulation, Snapshot
from climber.solver.scripts.writer import ScriptLine, ScriptWriter, script_of

MOST_REACH = 150  # ticks, which is less than a script takes to be stuck
SETTLING = 30  # ticks, after a plan has been given up
MOST_TICKS = 400  # for the moves under way to end
SNAPSHOT_TICKS = 30  # from one to the next
PROVING_TICKS = 120  # that must repeat bit for bit after a snapshot, for it to count as exact


class Mark(NamedTuple):
    """A moment of the run that it can be taken back to."""

    tick: int
    script: ScriptWriter


class Leader:
    """It starts from the simulation's present state."""

    def __init__(self, simulation: Simulation) -> None:
        self.simulation = simulation
        self.script = ScriptWriter(simulation.wall, simulation.frame.tick)
        self._snapshots = [simulation.snapshot()]
        self._steps = [Played(NOTHING, self.frame)]

    @property
    def frame(self) -> Frame:
        return self.simulation.frame

    def take_steps(self) -> list[Played]:
        """The ticks since this was last asked, after the frame that they start from.

        The leader can go back no further than here. Ask while it stands, as that restores exactly.
        """
        self._snapshots = [self.simulation.snapshot()]
        steps, self._steps = self._steps, [Played(NOTHING, self.frame)]
        return steps

    def mark(self) -> Mark:
        return Mark(self.frame.tick, self.script.copy())

    def go_back(self, mark: Mark) -> None:
        """Climb the same ticks again as far as a mark, from the latest snapshot that is exact.

        About one in four is: those at which the body touches nothing.
        """
        self._steps = [step for step in self._steps if step.frame.tick <= mark.tick]
        first, *later = (each for each in self._snapshots if each.frame.tick <= mark.tick)
        self._snapshots = [first, *later]
        provable = [each for each in later if each.frame.tick <= mark.tick - PROVING_TICKS]
        if not any(all(self._repeats(snapshot)) for snapshot in reversed(provable)):
            list(self._repeats(first))
        self.script = mark.script.copy()

    def is_unbroken(self) -> bool:
        """Whether the ticks since ``take_steps`` repeat in one go. If not, it must go back next.

        A snapshot that has seemed exact may yet put the engine's contacts in another order later.
        """
        return all(self._repeats(self._snapshots[0]))

    def _repeats(self, snapshot: Snapshot) -> Iterator[bool]:
        """Play the ticks after a snapshot again, and yield whether each comes out the same."""
        self.simulation.restore(snapshot)
        for step in self._steps[snapshot.frame.tick - self._steps[0].frame.tick + 1 :]:
            yield state_hash(self.simulation.step(step.command)) == state_hash(step.frame)

    def step(self) -> Frame:
        command = self.script.take_command()
        frame = self.simulation.step(command)
        self._steps.append(Played(command or NOTHING, frame))
        self.script.watch(frame)
        if not frame.tick % SNAPSHOT_TICKS:
            self._snapshots.append(self.simulation.snapshot())
        return frame

    def wait(self, ticks: int, until: Callable[[Frame], object] = lambda _: False) -> None:
        for _ in range(ticks):
            if until(self.step()):
                return

    def follow(self, plan: Sequence[ScriptLine]) -> None:
        """Play a plan's lines until they end or go wrong."""
        reaching = 0  # ticks
        for frame in self.play(plan):
            reaching = reaching + 1 if _is_reaching(frame) else 0
            if reaching > MOST_REACH or _has_gone_wrong(frame):
                self._give_up()
                return

    def play(self, plan: Sequence[ScriptLine]) -> Iterator[Frame]:
        """Yield each frame of a plan, until a move is stuck. Its last line only marks its end."""
        self.simulation.script_position = None
        player = ScriptPlayer(self.simulation, script_of(plan, self.simulation.wall))
        given = 0
        while self.frame.outcome == "unfinished":
            player.next_command()
            if not player.is_waiting:
                return
            for line in plan[given : player.lines_acted]:
                self.script.add(**{key: line[key] for key in line if key not in CLOCKS})
            given = player.lines_acted
            yield self.step()

    def _give_up(self) -> None:
        """Call back each limb that is on its way, and come to rest."""
        if not any(self.frame.holds[:2]):
            return
        for limb, aim in zip(LIMBS, self.frame.aims, strict=True):
            if aim is not None:
                self.script.add(release=limb)
        self.wait(MOST_TICKS, lambda _: (self.script.idle_ticks or 0) >= SETTLING)


def _is_reaching(frame: Frame) -> bool:
    """Whether a limb is on its way to a hold, and none has just got to one."""
    is_aimed = frame.state == "climb" and any(frame.aimed_holds)
    return is_aimed and not any(event.kind == "grab" for event in frame.events)


def _has_gone_wrong(frame: Frame) -> bool:
    """A mantle looks after its own hands."""
    return frame.state not in ("ledge", "muscle_up") and any(
        event.kind in ("refused", "stuck")
        or (event.kind == "slip" and LIMBS.index(event.limb) in HANDS)
        for event in frame.events
    )
