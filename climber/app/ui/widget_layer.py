"""Draws widgets in immediate mode, and remembers them so that a click can find them."""

from collections.abc import Callable
from dataclasses import replace

from climber.app.ui.buttons import draw_blank_button, draw_compact_button
from climber.app.ui.layout import Box
from climber.app.ui.text_field import TextEntry, draw_text_entry, draw_text_field
from climber.app.ui.widget import Widget, widget_at
from climber.app.window.keyboard_layout import KeyboardLayout
from climber.render.gl.sketch import Sketch
from climber.render.materials.palette import INK, MUTED, WARNING, WHITE, Colour

CARD_ALPHA = 0.88


class WidgetLayer:
    """The widgets of the latest frame, the mouse's position, and any text that is being typed."""

    def __init__(self, sketch: Sketch) -> None:
        self.sketch = sketch
        self.layout = KeyboardLayout()
        self.mouse = (-1.0, -1.0)  # in the sketch's units
        self.widgets: list[Widget] = []
        self.entry: TextEntry | None = None

    @property
    def hovered(self) -> Widget | None:
        return widget_at(self.widgets, *self.mouse)

    def finish_entry(self) -> None:
        """Submit the text that is being typed, if there is any."""
        if entry := self.entry:
            self.entry = None
            entry.submit(entry.text)

    def block_mouse(self, box: Box, scroll: Callable[[int], object] | None = None) -> None:
        """Keep clicks in a rectangle from reaching what was drawn before."""
        self.widgets.append(Widget("", box, adjust=scroll))

    def card(self, box: Box, scroll: Callable[[int], object] | None = None) -> None:
        """Draw a dark background for other widgets."""
        self.sketch.box(*box, INK, CARD_ALPHA, 10)
        self.block_mouse(box, scroll)

    def blank_button(self, widget: Widget) -> Colour:
        """Draw a button for the caller to label, and return the colour for that."""
        self.widgets.append(widget)
        return draw_blank_button(self.sketch, widget, hovered=self._is_under_mouse(widget))

    def button(self, widget: Widget, accent: Colour = WARNING) -> None:
        """Draw a button, which has the accent's colour while it is selected."""
        self.widgets.append(widget)
        hovered = self._is_under_mouse(widget)
        draw_compact_button(self.sketch, widget, hovered=hovered, accent=accent)

    def text_field(
        self, widget: Widget, text: str, submit: Callable[[str], object], align: float
    ) -> None:
        """Draw the widget's value. A click on it starts an entry that holds ``text``."""

        def begin() -> None:
            self.entry = TextEntry(widget.name, text, submit)

        self.widgets.append(replace(widget, activate=begin))
        if self.entry and self.entry.name == widget.name:
            draw_text_entry(self.sketch, widget, align, self.entry)
        else:
            colour = WHITE if text else MUTED
            hovered = self._is_under_mouse(widget)
            draw_text_field(self.sketch, widget, align, colour, hovered=hovered)

    def _is_under_mouse(self, widget: Widget) -> bool:
        return widget.box.contains(*self.mouse)
