"""The inspector: the card at the right, which edits the properties of what is selected."""

import os
from collections.abc import Callable
from functools import partial

from climber.app.editor.cards.field_kinds import NumberField, TextField, ToggleRow
from climber.app.editor.cards.fields import fields
from climber.app.editor.tools.controller import EditController
from climber.app.ui.layout import Box, baseline, split_row
from climber.app.ui.text import clipped
from climber.app.ui.widget import Widget
from climber.app.ui.widget_layer import WidgetLayer
from climber.base.errors import InputError
from climber.base.measurements import METRES, length
from climber.base.values import Number
from climber.editor import photos
from climber.editor.parts import Part, rounded
from climber.editor.selection import can_copy
from climber.render.gl.sketch import NORMAL, SMALL
from climber.render.materials.palette import MUTED, WHITE
from climber.wall.model import Wall

PADDING, ROW, GAP = 12, 30, 4
LABEL_WIDTH = 62
LARGEST_TYPED = 1e4
LENGTH_TIP = "Click to type a length, such as 2.4, 240 cm, 96 in or 8 ft."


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
        rows = fields(controller.shown, part)
        has_photo_rows = bool(part and part.kind == "panel")
        has_buttons = bool(part or controller.problem)
        height = 2 * PADDING + ROW * (1 + len(rows) + 2 * has_photo_rows + has_buttons) - GAP
        ui.card(Box(x, top - height, width, height))
        line = Box(x + PADDING, top - PADDING - ROW + GAP, width - 2 * PADDING, ROW - GAP)
        title = clipped(ui.sketch, self._title(), NORMAL, line.width)
        ui.sketch.text(title, line.x, baseline(line) + 2, NORMAL, WHITE)
        for row in rows:
            line = line._replace(y=line.y - ROW)
            if isinstance(row, TextField):
                self._text_field(row, line)
            elif isinstance(row, NumberField):
                self._number_field(row, self._labelled(row.name, line))
            else:
                self._toggle_row(row, self._labelled(row.name, line))
        if part and has_photo_rows:
            line = line._replace(y=line.y - 2 * ROW)
            self._photo_rows(part.id, line._replace(y=line.y + ROW), line)
        if has_buttons:
            self._buttons(*split_row(line._replace(y=line.y - ROW), 2, GAP))
        return top - height

    def _title(self) -> str:
        if (part := self._part) is None:
            return "This problem" if self._controller.problem else "This wall"
        if part.kind == "corner":
            return f"Corner {part.corner + 1} of {part.id}"
        return f"{part.kind.capitalize()} {part.id.removeprefix('block ')}"

    def _buttons(self, copy: Box, delete: Box) -> None:
        ui = self._ui
        controller = self._controller
        if self._part is None:
            tip = "Its holds stay on the wall."
            ui.button(Widget("Copy", copy, controller.copy_problem, tip="Start a variant of it."))
            ui.button(Widget("Delete", delete, controller.delete_problem, tip=tip))
            return
        duplicate = controller.duplicate if can_copy(self._part) else None
        ui.button(Widget("Copy", copy, duplicate, tip=ui.layout.spell("{Ctrl}+D")))
        ui.button(Widget("Delete", delete, controller.delete, value="Del"))

    def _photo_rows(self, panel: str, first: Box, second: Box) -> None:
        controller = self._controller
        photo = photos.photo_on(controller.wall, panel)
        file = photo.file if photo else ""

        def submit(typed: str) -> None:
            name = os.path.expanduser(typed.strip().strip("\"'"))  # noqa: PTH111 - never raises
            if name and name != file and Part("panel", panel).is_on(controller.wall):
                controller.put_photo(panel, photos.path_of(name, controller.document.folder))

        def match() -> None:
            controller.matching = panel

        tip = "Drop a photo of this panel on the window, or click to type its path."
        box = self._labelled("Photo", first)
        self._ui.text_field(Widget("Photo", box, value=file or "none", tip=tip), file, submit, 0.0)
        remove = partial(self._change, "photo", partial(photos.remove, id=panel))
        left, right = split_row(self._labelled(" ", second), 2, GAP)
        tip = "Say where the panel's corners are in the photo."
        self._ui.button(Widget("Match", left, match if photo else None, tip=tip))
        self._ui.button(Widget("Remove", right, remove if photo else None, tip="Its file stays."))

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
        widget = Widget(row.name, box, value=row.value or "none", tip=row.tip)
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
        tip = row.tip or (LENGTH_TIP if row.unit in METRES else "Click to type a number.")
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
            whose = f"{part.kind} {part.id}".strip() if part else self._controller.problem or "wall"
            self._controller.change(f"{whose}, {name.lower()}", edit, merge=merge)


def _number(typed: str, row: NumberField) -> float:
    """The value in the row's own unit. A length may be typed with another, as ``96 in`` is."""
    limits = Number(-LARGEST_TYPED, LARGEST_TYPED, row.unit)
    try:
        if row.unit in METRES:
            return length(limits)(typed)
        return limits(typed.strip().removesuffix(row.unit).removesuffix("°").replace(",", "."))
    except InputError as cause:
        raise InputError(f"{row.name} {cause}.") from None
