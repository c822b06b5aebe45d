"""The results menu: how a run ended, its score and medals, and what to do next."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from pyglet.window import key

from climber.app.menus.overlay import PANEL_WIDTH, ROW, ROW_GAP, Climb, OverlayMenu
from climber.app.saves.logbook import TICKS
from climber.app.saves.progress import WallBests
from climber.app.shell import Shell
from climber.app.ui.drawing import medal
from climber.app.ui.layout import column, split_row
from climber.app.ui.scores import joules_text, time_text
from climber.app.ui.text import heading, paragraph
from climber.app.ui.widget import Widget
from climber.levels import MEDALS, Level, MedalMarks
from climber.render.gl.sketch import HUGE, LARGE, NORMAL, SMALL
from climber.render.materials.palette import BAD, GOOD, INK, MUTED, WARNING, WHITE

RUN_ON_WON, RUN_ON_LOST = 1.0, 4.0  # s that the simulation goes on behind the menu
INPUT_DELAY = 0.4  # s in which a button that was meant for the climb chooses nothing
INSIDE = PANEL_WIDTH - 48  # units


class RunResult(NamedTuple):
    """All that the menu shows of a run that has ended."""

    title: str  # of the wall or the lesson
    headline: str
    lines: list[str]  # the explanation, most important first
    style: str  # of a top that goes into the logbook, such as flash or dogged
    won: bool
    score: tuple[float, float]  # seconds and joules
    helped: bool
    old_bests: WallBests  # from before this run
    level: Level | None  # whose medals can be won
    is_lesson: bool


class ResultsMenu(OverlayMenu):
    def __init__(self, shell: Shell, climb: Climb, result: RunResult) -> None:
        super().__init__(shell, climb)
        self._result = result
        self._age = 0.0  # s
        if result.won:
            self.focus = climb.next_name if climb.can("next_wall") else self.widgets()[-2].name
        elif climb.can("checkpoint"):
            self.focus = "Back to the last clip"
        level = result.level
        if result.won and level and not result.helped and any(level.medals(*result.score)):
            shell.speaker.cue("medal")

    def widgets(self) -> list[Widget]:
        """Each button has the same place after a top as after a fall."""
        sketch = self.shell.sketch
        button = self.action_button
        box = column(sketch.width - PANEL_WIDTH + 24, sketch.height - 418, INSIDE, ROW, ROW_GAP)
        again = button("Climb again" if self._result.won else "Try again", box(), "restart")
        next_wall = button(self.climb.next_name, box(), "next_wall")
        left, right = split_row(box(), 2, ROW_GAP)
        beta = partial(self.climb.act, "beta")
        return [
            again,
            next_wall,
            button("Slow motion", left, "slow_motion"),
            Widget("Watch beta", right, beta, enabled=self.climb.can("beta")),
            button("Back to the last clip", box(), "checkpoint"),
            button("Rewind", box(), "rewind"),
            self.leave_button(box()),
            Widget("Stay here", box(), self.back, value=self.back_key),
        ]

    def choose(self, widget: Widget, step: int = 1) -> None:
        if self._age > INPUT_DELAY:
            super().choose(widget, step)

    def on_key_press(self, symbol: int, modifiers: int) -> None:
        if symbol == key.T and self.climb.from_editor:
            self.climb.leave()
        else:
            super().on_key_press(symbol, modifiers)

    def paint(self, seconds: float) -> None:
        sketch = self.shell.sketch
        result = self._result
        run_on = RUN_ON_WON if result.won else RUN_ON_LOST
        running = self._age < run_on
        self._age += min(seconds, 0.25)
        self.climb.show(seconds, running=running)
        if running and self._age >= run_on:
            self.shell.speaker.stop_ambience()
        x = sketch.width - PANEL_WIDTH + 24
        top = sketch.height
        sketch.box(x - 24, 0, PANEL_WIDTH, sketch.height, INK, 0.92)
        sketch.text(result.headline, x, top - 84, HUGE, GOOD if result.won else BAD)
        if result.style in TICKS:
            sketch.text(result.style.upper(), x, top - 32, LARGE, WARNING)
        heading(sketch, result.title, x, top - 126, INSIDE)
        top -= 146
        if result.won and not result.is_lesson:
            time, joules = result.score
            bests = result.old_bests
            level = result.level
            time_marks, joule_marks = (level.seconds, level.joules) if level else (None, None)
            self._draw_score(x, top, time, bests.seconds, time_marks, time_text)
            self._draw_score(x, top - 88, joules, bests.joules, joule_marks, joules_text)
            top -= 176
        for number, line in enumerate(result.lines):
            style = (SMALL, MUTED) if number else (NORMAL, WHITE)
            top = paragraph(sketch, line, x, top, INSIDE, *style, most=6) - 8

    def _draw_score(
        self,
        x: float,
        top: float,
        score: float,
        best: float | None,
        marks: MedalMarks | None,
        form: Callable[[float], str],
    ) -> None:
        """One figure, with its medal, the mark for the next medal, and the best so far."""
        sketch = self.shell.sketch
        counts = not self._result.helped
        if marks:
            won = marks.medal(score) if counts else None
            medal(sketch, x + 22, top - 36, won, 22)
            x += 58
            if (rank := MEDALS.index(won) if won else len(MEDALS)) and counts:
                better = MEDALS[rank - 1]
                text = f"{better.capitalize()} at {form(getattr(marks, better))}"
                sketch.text(text, x, top - 72, SMALL, MUTED)
        sketch.text(form(score), x, top - 30, LARGE)
        if counts and not self.climb.from_editor and (best is None or score < best):
            was = f" It was {form(best)}." if best is not None else ""
            sketch.text(f"New best!{was}", x, top - 52, SMALL, WARNING)
        elif best is not None:
            sketch.text(f"Best {form(best)}", x, top - 52, SMALL, MUTED)
