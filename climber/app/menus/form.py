"""The base of the menus that have fields to type in."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from pyglet.window import key

from climber.app.menus.page import MenuPage
from climber.app.shell import Shell
from climber.app.ui.buttons import draw_menu_button
from climber.app.ui.layout import Box
from climber.app.ui.text_field import TextEntry, draw_text_entry, draw_text_field
from climber.app.ui.widget import Widget
from climber.render.materials.palette import MUTED, WHITE

INSET = 6  # units round the box of a field's text


class FormPage(MenuPage):
    """Typing goes to the field that has the focus, and at first replaces its text."""

    def __init__(self, shell: Shell, texts: dict[str, str]) -> None:
        """``texts`` has the first text of each field, by its name."""
        super().__init__(shell)
        self.texts = texts
        self._entry: TextEntry | None = None

    def field(
        self,
        name: str,
        box: Box,
        text_width: float,
        *,
        blank: str = "",
        tip: str = "",
        adjust: Callable[[int], object] | None = None,
    ) -> Widget:
        """A field's widget. ``blank`` is shown while it is empty."""
        paint = partial(self._draw_field, name, text_width, blank)
        return Widget(name, box, lambda: None, adjust, self.texts[name], tip, paint=paint)

    def set_text(self, name: str, text: str) -> None:
        self.texts[name] = text
        self._entry = None
        self.changed()

    def changed(self) -> None:
        """A field's text has changed."""

    def submit(self, name: str) -> None:
        """Enter was pressed in a field."""
        self.move(0, -1)

    def paste(self) -> None:
        self.on_text(" ".join(self.shell.window.get_clipboard_text().splitlines()))

    def on_key_press(self, symbol: int, modifiers: int) -> None:
        entry = self._focused_entry()
        if symbol == key.TAB:
            self.move(0, 1 if modifiers & key.MOD_SHIFT else -1)
        elif entry and symbol in (key.ENTER, key.NUM_ENTER):
            entry.submit(entry.text)
        elif symbol == key.V and modifiers & key.MOD_ACCEL:
            self.paste()
        elif entry and symbol == key.A and modifiers & key.MOD_ACCEL:
            entry.all_selected = True
        else:
            super().on_key_press(symbol, modifiers)

    def on_text(self, text: str) -> None:
        if entry := self._focused_entry():
            entry.type(text)
            self._keep(entry)

    def on_text_motion(self, motion: int) -> None:
        if motion in (key.MOTION_BACKSPACE, key.MOTION_DELETE) and (entry := self._focused_entry()):
            entry.backspace()
            self._keep(entry)

    def on_mouse_motion(self, x: float, y: float, dx: float, dy: float) -> None:
        """Only a click takes the focus from a field, so that a nudge cannot send keys astray."""
        if not self._focused_entry():
            super().on_mouse_motion(x, y, dx, dy)

    def _keep(self, entry: TextEntry) -> None:
        if self.texts[entry.name] != entry.text:
            self.texts[entry.name] = entry.text
            self.changed()

    def _focused_entry(self) -> TextEntry | None:
        name = self.focused(self.widgets()).name
        if name not in self.texts:
            self._entry = None
        elif self._entry is None or self._entry.name != name:
            self._entry = TextEntry(name, self.texts[name], lambda _: self.submit(name))
        return self._entry

    def _draw_field(
        self, name: str, text_width: float, blank: str, box: Box, focused: bool
    ) -> None:
        sketch = self.shell.sketch
        draw_menu_button(sketch, label := Widget(name, box), focused=focused)
        left = box.x + box.width - INSET - text_width
        inner = Box(left, box.y + INSET, text_width, box.height - 2 * INSET)
        text = self.texts[name]
        shown = replace(label, box=inner, value=text or blank)
        if focused and (entry := self._focused_entry()):
            draw_text_entry(sketch, shown, 0.0, entry)
        else:
            draw_text_field(sketch, shown, 0.0, WHITE if text else MUTED, hovered=False)
