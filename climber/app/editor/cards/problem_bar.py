"""The bar over the wall that makes problems and switches between them."""

from functools import partial

from climber.app.editor.tools.controller import EditController
from climber.app.ui.layout import Box, baseline
from climber.app.ui.text import clipped
from climber.app.ui.widget import Widget
from climber.app.ui.widget_layer import WidgetLayer
from climber.render.gl.sketch import SMALL
from climber.render.materials.palette import MUTED, WHITE

PADDING, ROW, GAP = 6, 28, 4
NAME_WIDTH, NEW_WIDTH = 240, 112
MOST_ROWS = 14  # of the open list
WHOLE_WALL = "All holds"


class ProblemBar:
    """Has the chosen problem's name, which opens a list of them all."""

    def __init__(self, controller: EditController) -> None:
        self._controller = controller
        self.is_open = False
        self._first = 0  # the list's top row

    def draw(self, ui: WidgetLayer, middle: float, top: float) -> None:
        controller = self._controller
        has_any = bool(controller.wall.problems)
        width = NEW_WIDTH + has_any * (NAME_WIDTH + 2 * ROW + 3 * GAP)
        box = Box(middle - width / 2, top - PADDING - ROW, ROW, ROW)
        ui.card(Box(box.x - PADDING, box.y - PADDING, width + 2 * PADDING, ROW + 2 * PADDING))
        new = box._replace(x=box.x + width - NEW_WIDTH, width=NEW_WIDTH)
        tip = "Set a named climb on some of this wall's holds."
        ui.button(Widget("New problem", new, controller.add_problem, tip=tip))
        if not has_any:
            return
        name = box._replace(x=box.x + ROW + GAP, width=NAME_WIDTH)
        after = box._replace(x=name.x + NAME_WIDTH + GAP)
        ui.button(Widget("<", box, partial(controller.step_problem, -1), tip="Page Up"))
        ui.button(Widget(">", after, partial(controller.step_problem, 1), tip="Page Down"))
        tip = "List this wall's problems."
        widget = Widget("Problems", name, self._toggle, tip=tip, selected=self.is_open)
        self._row(ui, widget, controller.problem or WHOLE_WALL, controller.shown.grade)
        if self.is_open:
            self._list(ui, name._replace(y=name.y - 2 * PADDING))

    def _list(self, ui: WidgetLayer, above: Box) -> None:
        wall = self._controller.wall
        rows = [("", wall.grade), *((each.name, each.grade) for each in wall.problems)]
        self._first = max(min(self._first, len(rows) - MOST_ROWS), 0)
        shown = rows[self._first : self._first + MOST_ROWS]
        height = len(shown) * (ROW + GAP) - GAP
        ui.sketch.flush()  # text is drawn over all shapes
        screen = Box(0, 0, ui.sketch.width, ui.sketch.height)
        ui.widgets.append(Widget("Close the list", screen, self._toggle, self._scroll))
        card = Box(above.x - PADDING, above.y - height - PADDING, NAME_WIDTH, height)
        ui.card(
            card._replace(width=NAME_WIDTH + 2 * PADDING, height=height + 2 * PADDING), self._scroll
        )
        for index, (name, grade) in enumerate(shown):
            box = above._replace(y=above.y - ROW - index * (ROW + GAP))
            is_chosen = name == self._controller.problem
            choose = partial(self._choose, name)
            widget = Widget(f"Problem: {name}", box, choose, self._scroll, selected=is_chosen)
            self._row(ui, widget, name or WHOLE_WALL, grade)
        if len(rows) > MOST_ROWS:
            each = height / len(rows)
            bottom = above.y - each * (self._first + MOST_ROWS)
            ui.sketch.box(above.x + NAME_WIDTH + 1, bottom, 3, each * MOST_ROWS, MUTED, 1.0, 1.5)

    def _row(self, ui: WidgetLayer, widget: Widget, name: str, grade: str) -> None:
        sketch = ui.sketch
        box = widget.box
        ink = ui.blank_button(widget)
        grade = clipped(sketch, grade, SMALL, box.width / 4)
        name = clipped(sketch, name, SMALL, box.width - 28 - sketch.text_width(grade, SMALL))
        sketch.text(name, box.x + 10, baseline(box), SMALL, ink)
        faint = MUTED if ink == WHITE else ink
        sketch.text(grade, box.x + box.width - 10, baseline(box), SMALL, faint, 1)

    def _toggle(self) -> None:
        self.is_open = not self.is_open
        names = [each.name for each in self._controller.wall.problems]
        chosen = self._controller.problem
        self._first = names.index(chosen) - MOST_ROWS // 2 if chosen else 0

    def _scroll(self, way: int) -> None:
        self._first -= way

    def _choose(self, name: str) -> None:
        self.is_open = False
        self._controller.choose_problem(name)
