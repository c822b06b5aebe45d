"""How a run ended, why, and what to do next."""

from functools import partial
from typing import TYPE_CHECKING

from pyglet.window import key

from climber.app import navigation
from climber.app.menus.pause import PANEL_WIDTH, OverlayMenu
from climber.app.play.attempt import Attempt
from climber.app.saves.progress import WallBests
from climber.app.tutorial.lessons import LESSONS
from climber.app.ui.buttons import heading, medal
from climber.app.ui.drawing import paragraph
from climber.app.ui.widget import Control, column
from climber.levels import MEDALS, Level, Marks
from climber.render.gl.sketch import HUGE, LARGE, NORMAL, SMALL
from climber.render.materials.palette import BAD, GOOD, INK, MUTED, WARNING, WHITE

if TYPE_CHECKING:
    from climber.app.play.scene import PlayScene

RUNS_ON = {True: 1.0, False: 4.0}  # s that the climb goes on behind it, after a top and otherwise
INPUT_DELAY = 0.4  # s in which a button that was meant for the climb chooses nothing
INSIDE = PANEL_WIDTH - 48  # units


class ResultsMenu(OverlayMenu):
    def __init__(
        self, play: "PlayScene", attempt: Attempt, old: WallBests, level: Level | None
    ) -> None:
        super().__init__(play)
        assert attempt.ending
        self._attempt, self._old, self._level, self._age = attempt, old, level, 0.0
        self._won = attempt.ending.outcome == "topped" and not (play.tutor and play.tutor.step)
        self.word, self.lines = self._verdict()
        if self._won and level and not attempt.aids and any(level.medals(*attempt.score)):
            self.shell.speaker.cue("medal")

    def _verdict(self) -> tuple[str, list[str]]:
        attempt, tutor, course = self._attempt, self.play.tutor, self._attempt.wall.goal is not None
        assert attempt.ending
        if self._won and tutor:
            last = tutor.lesson is LESSONS[-1]
            return "DONE!", ["That was the last lesson. The levels are next." if last else ""]
        if self._won:
            helped = f"With help ({', '.join(attempt.aids)}), so it sets no best and wins no medal."
            return "MADE IT!" if course else "TOPPED!", [helped] if attempt.aids else []
        if attempt.ending.seen:
            return "SEEN", ["A sentry saw you. Stay out of the light, or behind cover."]
        if attempt.ending.outcome == "topped":
            return "NOT YET", ["You reached the finish, but the lesson had a step left."]
        if self.play.messages.slips:
            return "FELL", list(self.play.messages.slips)
        if course:
            return "FELL", ["You came down below the course."]
        kinds = (
            e.kind
            for e in reversed(attempt.history)
            if e.kind == "launch" or (e.kind == "grab" and "hand" in e.limb)
        )
        if next(kinds, "") == "launch":
            return "FELL", ["The dyno missed. Higher feet and better holds give a longer jump."]
        return "FELL", ["Both hands were off the wall. Keep one on while the other moves."]

    def controls(self) -> list[Control]:
        play, button, attempt = self.play, self.button, self._attempt
        box = column(
            self.shell.sketch.width - PANEL_WIDTH + 24,
            self.shell.sketch.height - 400,
            INSIDE,
            40,
            6,
        )
        last = play.tutor and play.tutor.lesson is LESSONS[-1]
        onward = ("Next lesson" if play.tutor else "Next wall", "next_wall")
        wanted = [onward] * (not last and play.keeps_records)
        if self._won:
            wanted.append(("Climb again", "restart"))
        else:
            bolt = [("Back to the last clip", "checkpoint")] * bool(attempt.checkpoints.bolt)
            wanted = [*bolt, ("Try again", "restart"), ("Rewind", "rewind"), *wanted]
        out = partial(Control, play.way_out, choose=partial(navigation.leave, play))
        first = [out(box())] if self._won and (last or not play.keeps_records) else []
        buttons = [*first, *(button(name, box(), action) for name, action in wanted)]
        return [
            *buttons,
            *([] if first else [out(box())]),
            Control("Stay here", box(), self.back, value="B" if self.shell.using_pad else "Esc"),
        ]

    def choose(self, control: Control, step: int = 1) -> None:
        if self._age > INPUT_DELAY:
            super().choose(control, step)

    def on_key_press(self, symbol: int, modifiers: int) -> None:
        if symbol == key.T and not self.play.keeps_records:
            self.play.leave()
        else:
            super().on_key_press(symbol, modifiers)

    def paint(self, seconds: float) -> None:
        sketch, attempt = self.shell.sketch, self._attempt
        running = self._age < RUNS_ON[self._won]
        self._age += min(seconds, 0.25)
        self.play.show(seconds, running=running)
        if running and self._age >= RUNS_ON[self._won]:
            self.shell.speaker.hush()
        x, top = sketch.width - PANEL_WIDTH + 24, sketch.height
        sketch.box(x - 24, 0, PANEL_WIDTH, sketch.height, INK, 0.92)
        sketch.text(self.word, x, top - 84, HUGE, GOOD if self._won else BAD)
        heading(
            sketch,
            self.play.entry.title if self.play.tutor else attempt.wall.name,
            x,
            top - 126,
            INSIDE,
        )
        top -= 146
        if self._won and not self.play.tutor:
            level, (time, joules) = self._level, attempt.score
            self._score(
                x, top, time, self._old.seconds, level.seconds if level else None, "{:.1f} s"
            )
            self._score(
                x, top - 88, joules, self._old.joules, level.joules if level else None, "{:,.0f} J"
            )
            top -= 176
        for number, line in enumerate(self.lines):
            style = (SMALL, MUTED) if number else (NORMAL, WHITE)
            top = paragraph(sketch, line, x, top, INSIDE, *style, most=6) - 8

    def _score(
        self, x: float, top: float, score: float, best: float | None, marks: Marks | None, form: str
    ) -> None:
        sketch, honest = self.shell.sketch, not self._attempt.aids
        if marks:
            won = marks.medal(score) if honest else None
            medal(sketch, x + 22, top - 36, won, 22)
            x += 58
            if (rank := MEDALS.index(won) if won else len(MEDALS)) and honest:
                better = MEDALS[rank - 1]
                text = f"{better.capitalize()} at {form.format(getattr(marks, better))}"
                sketch.text(text, x, top - 72, SMALL, MUTED)
        sketch.text(form.format(score), x, top - 30, LARGE)
        if honest and self.play.keeps_records and (best is None or score < best):
            was = f" It was {form.format(best)}." if best is not None else ""
            sketch.text(f"New best!{was}", x, top - 52, SMALL, WARNING)
        elif best is not None:
            sketch.text(f"Best {form.format(best)}", x, top - 52, SMALL, MUTED)
