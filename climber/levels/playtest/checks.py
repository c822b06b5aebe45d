"""What each level must ask of a player, and must not."""

from collections.abc import Sequence

from climber.base.terms import TICK
from climber.levels.level import Level
from climber.levels.playtest.bot import hand_moves
from climber.levels.playtest.model_player import Try, tries
from climber.levels.remaking import tops
from climber.levels.techniques import without
from climber.sim.budget_use import BudgetUse
from climber.sim.frame import Frame
from climber.sim.scripts.playback import run
from climber.sim.scripts.reader import HAND_NAMES
from climber.sim.settings import Settings
from climber.sim.simulation import Simulation
from climber.solver.scripts.conversion import lines_of
from climber.solver.scripts.writer import ScriptLine, json_lines, script_of
from climber.wall.grades import step

HARDEST_CLICKED = "4+"  # up to which the bot must top
EASIEST_TECHNICAL = "6A"  # from which it must not


def goes_by_clicking(level: Level) -> bool:
    return bool(level.grade) and step(level.grade) <= step(HARDEST_CLICKED)


def needs_technique(level: Level) -> bool:
    return bool(level.grade) and step(level.grade) >= step(EASIEST_TECHNICAL)


def bot_tops(level: Level) -> bool:
    """Whether the hand moves of its script alone get its climber up, with the foot assist."""
    return tops(level.wall(), json_lines(hand_moves(_lines(level))), level.settings)


def tops_without_technique(level: Level, settings: Settings | None = None) -> bool:
    lines = without(level.technique, _lines(level))
    return tops(level.wall(), json_lines(lines), settings or level.settings)


def runs_out_at_crux(level: Level, frames: Sequence[Frame]) -> bool:
    """Whether a keyjoint uses its whole budget in the crux of the script's run, given its frames.

    The crux is the first hand move that the script does not make without its technique.
    """
    wall = level.wall()
    script = script_of(without(level.technique, _lines(level)), wall)
    with Simulation(wall, level.settings) as simulation:
        taken = {hold for frame in run(simulation, script) for hold in frame.holds[:2]}
    use = BudgetUse()
    ran_out = False
    for frame in frames:
        use.update(frame, TICK)
        ran_out |= bool(use.run_out.any())
        if not taken.issuperset(filter(None, frame.holds[:2])):
            return ran_out
        if any(event.kind == "grab" and event.limb in HAND_NAMES for event in frame.events):
            ran_out = False
    return False


def model_tries(level: Level, seed: int = 0) -> list[Try]:
    """The model player's tries, up to its first top or until it gives up."""
    wall = level.wall()
    script = script_of(_lines(level), wall)
    made = []
    for each in tries(wall, level.settings, script, may_click=not level.technique, seed=seed):
        made.append(each)
        if not each.failure:
            break
    return made


def _lines(level: Level) -> list[ScriptLine]:
    path = level.script()
    return lines_of(path.read_text("utf-8")) if path else []
