"""Playing a script through a simulation, and knowing when to stop."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from climber.base.errors import InputError
from climber.base.terms import TICKS_PER_SECOND
from climber.sim.frame import Frame
from climber.sim.scripts.reader import TIME, Script
from climber.sim.settings import Settings

if TYPE_CHECKING:
    from climber.sim.simulation import Simulation

RUN_ON_TICKS = 5 * TICKS_PER_SECOND  # after the last line, for its move to play out


def run(
    simulation: "Simulation",
    script: Script | None = None,
    seconds: float | None = None,
    *,
    check_settings: bool = True,
) -> Iterator[Frame]:
    """Yield the present frame, then one for each tick.

    With ``seconds`` it runs that long, whatever happens. Without, it runs until the climber tops
    or falls, or until 5 s after the script's last line. A script's times are the simulation's
    own, so a run from a restored snapshot takes the script up where the snapshot left it.

    A simulation that lacks a setting which the script names is refused, unless ``check_settings``
    is false.
    """
    script = script or Script()
    if check_settings and script.changes:
        _check_settings(script, simulation.settings)
    frame = simulation.frame
    end = last_tick(script, seconds, frame.tick)
    yield frame
    while frame.tick < end and (seconds is not None or frame.outcome == "unfinished"):
        frame = simulation.step(script.command(frame.tick))
        yield frame


def _check_settings(script: Script, settings: Settings) -> None:
    found, wanted = settings.flat(), script.settings.flat()
    odd = [f"{k} = {wanted[k]}, not {found[k]}" for k in script.changes if found[k] != wanted[k]]
    if odd:
        raise InputError(
            f"the script was made for {'; '.join(odd)}. Use Simulation(wall, script.settings), "
            "or run(..., check_settings=False) to try it under other settings"
        )


def last_tick(script: Script, seconds: float | None, start: int = 0) -> int:
    """The latest tick at which such a run can end."""
    if seconds is None:
        return max(script.last_tick, start) + RUN_ON_TICKS
    try:
        return start + round(TIME(seconds) * TICKS_PER_SECOND)
    except InputError as cause:
        raise InputError(f"seconds: {cause}") from None
