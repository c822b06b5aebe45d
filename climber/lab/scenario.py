"""What the climber is asked to do in a comparison or a sweep."""

import os
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, TypeAlias

from climber.base.errors import InputError
from climber.base.terms import TICKS_PER_SECOND
from climber.base.values import Word
from climber.lab.trajectory import Trajectory, record_trajectory
from climber.sim.command import Command
from climber.sim.frame import Frame
from climber.sim.scripts.playback import least_run_ticks, play
from climber.sim.scripts.reader import load_script, load_script_settings, parse_script
from climber.sim.scripts.script import Script
from climber.sim.settings import Settings, checked_changes
from climber.wall.catalog import load_wall, script_beside, wall_files, wall_stem
from climber.wall.model import Wall

if TYPE_CHECKING:
    from climber.sim.simulation import Simulation

TRIAL = Word("trial", ("climb", "solve", "step", "hold"))

# The step trial: hold still, move the targets up, then take a shove from the side.
STEP = 0.15  # m
SHOVE = 60.0  # N·s
STEP_AT = 0.5  # s
SHOVE_AT = 3.5  # s
STEP_TRIAL_ENDS = 5.5  # s

WallLike: TypeAlias = Wall | str | os.PathLike[str]
ScriptLike: TypeAlias = Script | str | os.PathLike[str]
SettingsLike: TypeAlias = Settings | Mapping[str, object]


@dataclass(frozen=True)
class Scenario:
    """A wall, the script to play on it, and for how long."""

    wall: Wall
    script: Script
    seconds: float | None  # None ends at the top, at a fall, or soon after the script
    changes: Mapping[str, object]  # those of the script's settings that the user has not given
    trial: str | None = None  # None for a script of the user's

    @property
    def least_ticks(self) -> int:
        """The run's length if it neither tops nor falls and its moves take no time."""
        return least_run_ticks(self.script, self.seconds)

    def settings(self, base: Settings, changes: Mapping[str, object]) -> Settings:
        """``base``, under the script's changes, under ``changes``."""
        return base.override({**self.changes, **changes})

    def run(
        self, simulation: "Simulation", watch: Callable[[Frame], None] = lambda _: None
    ) -> Trajectory:
        """Play the script, or the solver's. The settings need not be a script's own."""
        script, obstacle = self.script, ""
        if self.trial == "solve":
            from climber.solver.solving import solve_repeatably

            solution = solve_repeatably(simulation.wall, simulation.settings)
            script = parse_script(solution.script, simulation.wall)
            if not solution.solved:
                obstacle = f"The solver found no way. {solution.stopped_by}"
        trajectory = record_trajectory(play(simulation, script, self.seconds), watch)
        return replace(
            trajectory, cause=obstacle or trajectory.cause or self._cut_short(trajectory)
        )

    def _cut_short(self, trajectory: Trajectory) -> str | None:
        """Why a climb that should have topped did not, with no fall and no stuck move."""
        last = trajectory.last
        if self.trial not in ("climb", "solve") or last.outcome != "unfinished":
            return None
        ended = "The script ended" if self.seconds is None else "The time ran out"
        return f"{ended} at {last.t:.1f} s, short of the top."


def loaded(wall: WallLike, encoding: str | None) -> Wall:
    return wall if isinstance(wall, Wall) else load_wall(wall, encoding=encoding)


def make_scenarios(
    wall: WallLike,
    trials: Sequence[str],
    script: ScriptLike | None,
    seconds: float | None,
    given: Collection[str] = (),
    encoding: str | None = None,
) -> list[Scenario]:
    """A scenario for each trial on one wall, all with the same climber."""
    wall = loaded(wall, encoding)
    made = [
        make_scenario(wall, each, script, seconds, given, encoding) for each in trials or (None,)
    ]
    changes = {key: value for each in made for key, value in each.changes.items()}
    return [replace(each, changes=changes) for each in made]


def make_scenario(
    wall: WallLike,
    trial: str | None,
    script: ScriptLike | None,
    seconds: float | None,
    given: Collection[str] = (),
    encoding: str | None = None,
) -> Scenario:
    """Load a scenario that plays a script, or else a trial; by default the wall's own script.

    ``given`` has the keys of the settings that the user gave, which override the script's.
    """
    if script is not None and trial is not None:
        raise InputError("give a script or a trial, not both")
    wall = loaded(wall, encoding)
    trial = TRIAL(trial or "climb") if script is None else None
    if trial == "step":
        script = _step_trial(wall)
        seconds = STEP_TRIAL_ENDS if seconds is None else seconds
    elif trial == "solve" and wall.spawn:
        raise InputError(f"{wall.source or wall.name}: it starts on foot, so it has no solve trial")
    elif trial == "solve":
        script = Script(changes=_changes_beside(wall, encoding))
    elif trial == "hold":
        script = Script()
    elif script is None and (script := script_beside(wall) if wall.source else None) is None:
        raise InputError(
            f"{wall.source or wall.name}: there is no {wall_stem(wall)}.jsonl beside it to "
            "climb by; give --script, or --trial solve, step or hold"
        )
    if not isinstance(script, Script):
        script = load_script(script, wall, encoding=encoding)
    least_run_ticks(script, seconds)  # which checks the seconds
    changes = {key: value for key, value in script.changes.items() if key not in given}
    return Scenario(wall, script, None if seconds is None else float(seconds), changes, trial)


def input_files(scenarios: Iterable[Scenario], script: ScriptLike | None) -> list[str | None]:
    """The files that these scenarios were read from, which no output may replace."""
    files = [None if script is None or isinstance(script, Script) else os.fspath(script)]
    return files + [file for each in scenarios for file in wall_files(each.wall)]


def given_changes(settings: SettingsLike | None, encoding: str | None = None) -> dict[str, object]:
    """The settings that the user gave: all of a mapping, or a ``Settings``' non-defaults."""
    if isinstance(settings, Settings):
        return settings.changes()
    return checked_changes(settings or {}, encoding=encoding)


def _changes_beside(wall: Wall, encoding: str | None) -> Mapping[str, object]:
    """The settings that the script beside a wall names, such as a level's climber."""
    path = script_beside(wall) if wall.source else None
    return load_script_settings(path, encoding) if path else {}


def _step_trial(wall: Wall) -> Script:
    if wall.spawn:
        raise InputError(f"{wall.source or wall.name}: it starts on foot, so it has no step trial")
    first = next(iter(wall.route.start.values()))
    right = wall.holds[first].panel.host.axes[0].tolist() if isinstance(first, str) else (1, 0, 0)
    x, y, z = (SHOVE * part for part in right)
    return Script(
        {
            round(STEP_AT * TICKS_PER_SECOND): Command(shift=(0.0, STEP, 0.0)),
            round(SHOVE_AT * TICKS_PER_SECOND): Command(push=(x, y, z)),
        }
    )
