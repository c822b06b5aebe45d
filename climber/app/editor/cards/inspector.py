"""The inspector: the card at the right, which edits the properties of what is selected."""

from collections.abc import Callable
from functools import partial

from climber.app.editor.cards.fields import NumberField, TextField, ToggleRow, fields
from climber.app.editor.tools.controller import EditController
from climber.app.ui.layout import Box, baseline, split_row
from climber.app.ui.text import clipped
from climber.app.ui.widget import Widget
from climber.app.ui.widget_layer import WidgetLayer
from climber.base.errors import InputError
from climber.base.values import Number
from climber.editor.parts import Part, rounded
from climber.render.gl.sketch import NORMAL, SMALL
from climber.render.materials.palette import MUTED, WHITE
from climber.wall.model import Wall

PADDING, ROW, GAP = 12, 30, 4
LABEL_WIDTH = 62
TYPED = Number(-1e4, 1e4)


class Inspector:
    """Draws the card. A new one is made for each frame."""

    def __init__(self, ui: WidgetLayer, controller: EditController) -> None:
        self._ui = ui
        self._controller = controller
        self._part = controller.selected

    def draw(self, x: float, top: float, width: float) -> float:
        """Draw it from its top left corner, and return the y of its bottom edge."""
        ui = self._ui
        controller = self._controller
        part = self._part
        rows = fields(controller.wall, part)
        height = 2 * PADDING + ROW * (1 + len(rows) + bool(part)) - GAP
        ui.card(Box(x, top - height, width, height))
        line = Box(x + PADDING, top - PADDING - ROW + GAP, width - 2 * PADDING, ROW - GAP)
        title = (
            f"{part.kind.capitalize()} {part.id.removeprefix('block ')}" if part else "This wall"
        )
        title = clipped(ui.sketch, title, NORMAL, line.width)
        ui.sketch.text(title, line.x, baseline(line) + 2, NORMAL, WHITE)
        for row in rows:
            line = line._replace(y=line.y - ROW)
            if isinstance(row, TextField):
                self._text_field(row, line)
            elif isinstance(row, NumberField):
                self._number_field(row, self._labelled(row.name, line))
            else:
                self._toggle_row(row, self._labelled(row.name, line))
        if part:
            copy, delete = split_row(line._replace(y=line.y - ROW), 2, GAP)
            tip = ui.layout.spell("{Ctrl}+D")
            ui.button(Widget("Copy", copy, controller.duplicate if part.id else None, tip=tip))
            ui.button(Widget("Delete", delete, controller.delete, value="Del"))
        return top - height

    def _labelled(self, name: str, line: Box) -> Box:
        """Draw a row's label, and return the rest of the row."""
        if not name:
            return line
        self._ui.sketch.text(name, line.x, baseline(line), SMALL, MUTED)
        return line._replace(x=line.x + LABEL_WIDTH, width=line.width - LABEL_WIDTH)

    def _text_field(self, row: TextField, box: Box) -> None:
        def submit(typed: str) -> None:
            self._change(row.name, lambda wall: row.write(wall, typed))

        box = self._labelled("About" if row.name == "Description" else row.name, box)
        tip = f"Click to type the wall's {row.name.lower()}."
        widget = Widget(row.name, box, value=row.value or "none", tip=tip)
        self._ui.text_field(widget, row.value, submit, 0.0)

    def _number_field(self, row: NumberField, box: Box) -> None:
        def step(way: int) -> None:
            self._change(
                row.name,
                lambda wall: row.write(wall, rounded(row.read(wall) + way * row.step)),
                merge=True,
            )

        def submit(typed: str) -> None:
            if typed != value:
                self._change(row.name, lambda wall: row.write(wall, _number(typed, row)))

        value = f"{rounded(row.read(self._controller.wall)):g}"
        tip = row.tip or "Click to type a number."
        less = box._replace(width=box.height)
        more = less._replace(x=box.x + box.width - box.height)
        for square, sign, way in ((less, "-", -1), (more, "+", 1)):
            widget = Widget(row.name + sign, square, partial(step, way), adjust=step, tip=row.tip)
            self._ui.blank_button(widget)
            x, y = square.middle
            sketch = self._ui.sketch
            sketch.line((x - 4.5, y), (x + 4.5, y), 1.6, WHITE)
            if way > 0:
                sketch.line((x, y - 4.5), (x, y + 4.5), 1.6, WHITE)
        middle = box._replace(x=less.x + less.width + GAP, width=box.width - 2 * (less.width + GAP))
        widget = Widget(row.name, middle, adjust=step, value=f"{value} {row.unit}", tip=tip)
        self._ui.text_field(widget, value, submit, 0.5)

    def _toggle_row(self, row: ToggleRow, box: Box) -> None:
        for toggle, each in zip(row.toggles, split_row(box, len(row.toggles), GAP), strict=True):
            flip = partial(self._change, row.name or toggle.name, toggle.flip)
            widget = Widget(toggle.name, each, flip, tip=toggle.tip, selected=toggle.on)
            self._ui.button(widget, toggle.colour)

    def _change(self, name: str, edit: Callable[[Wall], Wall], *, merge: bool = False) -> None:
        part: Part | None = self._part
        if part is None or part.is_on(self._controller.wall):  # a key may have deleted it since
            whose = f"{part.kind} {part.id}".strip() if part else "wall"
            self._controller.change(f"{whose}, {name.lower()}", edit, merge=merge)


def _number(typed: str, row: NumberField) -> float:
    try:
        return TYPED(typed.strip().removesuffix(row.unit).replace(",", "."))
    except InputError as cause:
        raise InputError(f"{row.name} {cause}.") from None
