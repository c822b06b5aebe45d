"""The page on which the player enters their own size and strength."""

import re
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import asdict
from functools import partial
from typing import Any, NamedTuple

from climber.app.background import in_background
from climber.app.menus.form import FormPage
from climber.app.menus.page import SHEET_WIDTH
from climber.app.saves.own_body import OwnBody
from climber.app.shell import Shell
from climber.app.ui.layout import column
from climber.app.ui.text import paragraph
from climber.app.ui.widget import Widget
from climber.base.errors import InputError
from climber.base.values import checked
from climber.body.profiles import BUILDS
from climber.render.materials.palette import BAD, GOOD, MUTED
from climber.sim.own_measurements import CHECKS, Measurements, describe_body
from climber.wall.grades import FONT, step

WIDTH, TEXT_WIDTH = 480, 200  # units
LONG_UNITS = {"m": ("cm", 100)}  # how lengths are shown
ABOUT = (
    "Give your height and weight, and a grade, a hang or both. Your own walls and board problems "
    "are then climbed with this body. Levels and daily routes keep their own."
)


class Question(NamedTuple):
    """One field of ``Measurements``. The arrows step its value, from ``usual`` if it is empty."""

    field: str
    unit: str
    usual: float
    step: float
    blank: str
    tip: str


QUESTIONS = {
    "Height": Question("height", "m", 1.7, 0.01, "Needed", "Such as 1.63, 163 cm or 5'4\"."),
    "Weight": Question("mass", "kg", 65, 1, "Needed", "Such as 56, 56 kg or 125 lb."),
    "Ape index": Question(
        "ape_index",
        "m",
        0,
        0.01,
        "The usual",
        "Fingertip span less height, such as +3 cm or -1 in.",
    ),
    "Hardest boulder": Question(
        "grade", "", 0, 1, "Such as 6C or V5", "The grade of the hardest that you have climbed."
    ),
    "Heaviest hang": Question(
        "hang_load",
        "kg",
        0,
        1,
        "Optional",
        "The most that you can add on two hands; or take off, as -10.",
    ),
    "Time of that hang": Question("hang_time", "s", 10, 1, "10 s", "From 3 to 20 seconds."),
    "Longest hang": Question(
        "longest_hang", "s", 30, 1, "Optional", "Seconds on two hands, with nothing added."
    ),
    "Edge": Question("edge", "mm", 20, 1, "20 mm", "The depth of the edge in both hangs."),
    "Heaviest pull-up": Question(
        "pull_up_load", "kg", 0, 1, "Optional", "The most that you can add in one pull-up."
    ),
}


def _text_of(question: Question, value: Any) -> str:
    if value is None or isinstance(value, str):
        return value or ""
    unit, factor = LONG_UNITS.get(question.unit, (question.unit, 1))
    return f"{round(value * factor, 2):zg} {unit}"


def _value_of(name: str, text: str) -> Any:
    question = QUESTIONS[name]
    if question.unit == "s":
        text = text.lower().removesuffix("seconds").removesuffix("sec").removesuffix("s")
    elif question.field == "height" and re.fullmatch(r"\d{3}([.,]\d+)?", text.strip()):
        text += "cm"  # the unit that the field shows, and no other fits
    return checked(name, CHECKS[question.field], text.strip())


def read_answers(texts: dict[str, str], build: str) -> Measurements:
    """The measurements in the fields. Raises ``InputError``, which names the field at fault."""
    given = {name: text.strip() for name, text in texts.items() if text.strip()}
    values = {QUESTIONS[name].field: _value_of(name, text) for name, text in given.items()}
    if missing := [name for name in ("Height", "Weight") if name not in given]:
        raise InputError(f"{missing[0]}: it is needed")
    measurements = Measurements(build=build, **values)
    if not measurements.has_strength:
        raise InputError("Hardest boulder: give that or a hang, to say how strong you are")
    return measurements


class BodyPage(FormPage):
    def __init__(self, shell: Shell) -> None:
        saved = shell.saves.own_body.measurements
        values = asdict(saved) if saved else {}
        texts = {name: _text_of(each, values.get(each.field)) for name, each in QUESTIONS.items()}
        super().__init__(shell, texts)
        self._build = saved.build if saved else BUILDS[0]
        self._checking: Future[tuple[Measurements, str]] | None = None  # and the body, in words
        self._verdict = ("", GOOD)
        self._is_unsaved = False

    def widgets(self) -> list[Widget]:
        box = column(self.left, self.shell.sketch.height - 84, WIDTH, 42, 6)
        widgets = [
            self.field(
                name,
                box(),
                TEXT_WIDTH,
                blank=each.blank,
                tip=each.tip,
                adjust=partial(self._step, name),
            )
            for name, each in QUESTIONS.items()
        ]
        tip = "Whose proportions the body has."
        build = self._build.capitalize()
        return [
            *widgets,
            Widget("Build", box(), adjust=self._step_build, value=build, tip=tip),
            Widget("Save", box(), self._save),
            self.back_button(),
        ]

    def changed(self) -> None:
        self._is_unsaved = True
        self._verdict = ("", GOOD)

    def back(self) -> None:
        """Warn once before what was typed is lost."""
        if self._is_unsaved:
            self._is_unsaved = False
            self._verdict = ("Not saved. Choose Save, or go back again to leave it as it was.", BAD)
        else:
            super().back()

    def paint(self, seconds: float) -> None:
        if self._checking and self._checking.done():
            self._finish_saving(self._checking)
        self.paint_sheet("My body")
        sketch = self.shell.sketch
        x = self.left + WIDTH + 30
        width = SHEET_WIDTH - WIDTH - 30
        top = paragraph(sketch, ABOUT, x, sketch.height - 84, width, colour=MUTED)
        text, colour = self._verdict
        paragraph(sketch, text, x, top - 20, width, colour=colour)

    def _save(self) -> None:
        texts, build = dict(self.texts), self._build

        def check() -> tuple[Measurements, str]:
            measurements = read_answers(texts, build)
            return measurements, describe_body(
                measurements.body("Heaviest hang", "Heaviest pull-up")
            )

        self._checking = in_background(check)

    def _finish_saving(self, checked_body: Future[tuple[Measurements, str]]) -> None:
        self._checking = None
        try:
            measurements, words = checked_body.result()
        except InputError as error:
            self._verdict = (f"Not saved. {error}.", BAD)
            if (name := str(error).partition(":")[0]) in QUESTIONS:
                self.focus = name
            return
        self.shell.saves.change_own_body(OwnBody(measurements))
        self._is_unsaved = False
        self._verdict = (f"Saved. {words}", GOOD)
        self.focus = "Back"

    def _step(self, name: str, way: int) -> None:
        """Step a field's value, for a gamepad. Past the end of its range it is emptied."""
        question = QUESTIONS[name]
        text = ""
        with suppress(InputError):
            now = _value_of(name, self.texts[name]) if self.texts[name].strip() else None
            if question.field == "grade":
                index = step("6A") if now is None else step(now) + way
                text = FONT[index] if 0 <= index < len(FONT) else ""
            else:
                value = question.usual if now is None else now + way * question.step
                text = _text_of(question, _value_of(name, _text_of(question, value)))
        self.set_text(name, text)

    def _step_build(self, way: int) -> None:
        self._build = BUILDS[(BUILDS.index(self._build) + way) % len(BUILDS)]
        self.changed()
