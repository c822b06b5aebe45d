"""The card that shows whether the wall goes, its grade, and the solver's moves."""

from collections.abc import Callable

from climber.app.editor.solver_check import SolverCheck
from climber.app.editor.tools.controller import EditController
from climber.app.ui.layout import Box
from climber.app.ui.text import wrapped
from climber.app.ui.widget import Widget
from climber.app.ui.widget_layer import WidgetLayer
from climber.base.terms import LIMBS
from climber.editor import problems
from climber.render.gl.sketch import NORMAL, SMALL
from climber.render.materials.palette import (
    BAD,
    GOOD,
    INK,
    LIMB_COLOURS,
    MUTED,
    WARNING,
    WHITE,
    Colour,
)

PADDING, LINE, BUTTON = 12, 18, 26
NUMBER_WIDTH = 26


class SolverReport:
    """Shows one ``SolverCheck``. ``watch`` and ``dismiss`` are its buttons' handlers."""

    def __init__(
        self, check: SolverCheck, watch: Callable[[], None], dismiss: Callable[[], None]
    ) -> None:
        self.check = check
        self._watch = watch
        self._dismiss = dismiss
        self.lit: int | None = None  # the move under the mouse
        self._first = 0

    def draw(self, ui: WidgetLayer, controller: EditController, room: Box) -> None:
        sketch = ui.sketch
        check = self.check
        inner = room.width - 2 * PADDING
        fresh = check.applies_to(controller.shown)
        solution = check.solution
        title, colour, notes = self._summary(fresh, ui.layout.label("G"))
        spare = room.height - 2 * PADDING - 2 * (BUTTON + 4)
        lines = [line for note in notes for line in wrapped(sketch, note, SMALL, inner)]
        lines = lines[: max(int(spare // LINE), 0)]
        spare -= LINE * len(lines) + 6
        moves = []
        for index, move in list(enumerate(solution.moves if solution else ()))[self._first :]:
            rows = wrapped(sketch, move.words, SMALL, inner - NUMBER_WIDTH)
            if spare < LINE * len(rows) + 4:
                break
            spare -= LINE * len(rows) + 4
            moves.append((index, move, rows))
        more = bool(solution and moves and moves[-1][0] + 1 < len(solution.moves))

        def scroll(way: int) -> None:
            self._first = max(self._first - way * (more or way > 0), 0)

        ui.card(box := room._replace(y=room.y + spare, height=room.height - spare), scroll)
        x, y = box.x + PADDING, box.y + box.height - PADDING - BUTTON
        sketch.text(title, x, y + 10, NORMAL, colour if fresh else MUTED)
        for line in lines:
            y -= LINE
            sketch.text(line, x, y + 5, SMALL, MUTED)
        top = y - 6
        self.lit = None
        y = y - 6
        for index, move, rows in moves:
            row = Box(x - 4, y - LINE * len(rows) - 4, inner + 8, LINE * len(rows) + 4)
            if row.contains(*ui.mouse):
                self.lit = index
                sketch.box(*row, WHITE, 0.15, 5)
            sketch.circle(x + 9, y - 11, 10, LIMB_COLOURS[LIMBS.index(move.limb)])
            sketch.text(str(index + 1), x + 9, y - 16, SMALL, INK, 0.5)
            for k, words in enumerate(rows):
                sketch.text(words, x + NUMBER_WIDTH, y - 16 - LINE * k, SMALL, WHITE)
            y = row.y
        if solution and moves and len(moves) < len(solution.moves):
            each = (top - y) / len(solution.moves)
            bottom = top - each * (self._first + len(moves))
            sketch.box(box.x + box.width - 7, bottom, 3, each * len(moves), MUTED, 1.0, 1.5)
        self._buttons(ui, controller, Box(x, box.y + PADDING, (inner - 8) / 3, BUTTON), fresh)

    def _buttons(self, ui: WidgetLayer, controller: EditController, box: Box, fresh: bool) -> None:
        check = self.check
        grade = (check.grade and check.grade.grade) or ""
        boxes = [box._replace(x=box.x + k * (box.width + 4)) for k in range(3)]
        if check.solution and check.solution.moves:
            tip = "See the solver make these moves."
            ui.button(Widget("Watch", boxes[0], self._watch if fresh else None, tip=tip))
        if grade and fresh and grade != controller.shown.grade:

            def adopt() -> None:
                name = controller.problem
                controller.change("grade", lambda wall: problems.change(wall, name, grade=grade))

            tip = "Make it the grade that the level picker shows."
            ui.button(Widget(f"List {grade}", boxes[1], adopt, tip=tip))
        last = "Stop" if check.working and not check.solution else "Close"
        ui.button(Widget(last, boxes[2], self._dismiss))

    def _summary(self, fresh: bool, ask_key: str) -> tuple[str, Colour, list[str]]:
        """The title, its colour, and the notes under it."""
        check = self.check
        solution = self.check.solution
        grade = self.check.grade
        notes = [] if fresh else [f"The wall has changed since. Press {ask_key} to ask again."]
        waited = f"{check.seconds:.0f} s"
        if solution is None:
            if check.error:
                return "The solver cannot say", BAD, [*notes, check.error]
            return (
                f"Looking for a way... {waited}",
                WARNING,
                notes or ["Go on editing if you like."],
            )
        rating = f"{grade.grade} ({grade.v_grade})" if grade and grade.grade else ""
        if not solution.solved:
            notes.append(f"It got to {solution.high_point:.1f} m. {solution.stopped_by}")
            if check.working:
                notes.append(f"Trying a stronger climber... {waited}")
            elif grade and rating and grade.solved:
                notes.append(f"For a stronger climber it goes, at {rating}.")
            return "No way found", BAD, notes
        if grade and rating:
            return f"It goes at {rating}", GOOD, [*notes, grade.crux]
        why = grade.reason if grade else check.error
        note = f"Grading it... {waited}" if check.working else f"No grade. {why}"
        return "It goes", GOOD, [*notes, note]
