"""Turns the editor's clicks, drags and keys into edits of the document."""

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace

import numpy as np

from climber.app.editor.tools import clicks, drags
from climber.app.editor.tools.drags import Drag, Handle
from climber.app.editor.tools.picking import PartPicker, Pointer
from climber.base.errors import InputError
from climber.base.terms import Array
from climber.editor import holds, panels, route
from climber.editor.document import Document
from climber.editor.parts import Part, panel_of, wrap_degrees
from climber.wall.model import HOLD_KINDS, Wall

CLICK_TOLERANCE = 4.0  # units that the mouse may move in a click
HANDLE_RADIUS = 12.0  # units
COPY_OFFSET = np.array([0.25, 0.0, 0.0])  # m, in a panel's axes
GROWTH = 1.25  # of a hold's depth, at each press of a key
LEAST_GROWTH = 0.001  # m
STRETCH = 0.1  # m of a panel's width and height, at each press


@dataclass
class _Press:
    start: Pointer
    action: str = ""
    drag: Drag | None = None  # with none it is a click, or turns the view
    moved: bool = False


class EditController:
    """Holds the chosen tool, the selection and the drag in progress.

    ``show_message`` is given the reason when an edit is refused.
    """

    def __init__(self, document: Document, show_message: Callable[[str], None]) -> None:
        self.document = document
        self._show_message = show_message
        wall = document.wall
        is_bare = wall.panels and not (wall.holds or wall.spawn or wall.rocks)
        self.tool = HOLD_KINDS[0] if is_bare else "select"
        self._selected: Part | None = None
        self._press: _Press | None = None
        self._part_picker = PartPicker(document.wall)

    @property
    def wall(self) -> Wall:
        return self.document.wall

    @property
    def selected(self) -> Part | None:
        return self._selected if self._selected and self._selected.is_on(self.wall) else None

    @property
    def dragging(self) -> bool:
        return bool(self._press and self._press.drag)

    @property
    def picker(self) -> PartPicker:
        if self._part_picker.wall is not self.wall:
            self._part_picker = PartPicker(self.wall)
        return self._part_picker

    def select(self, part: Part | None) -> None:
        self._selected = part

    def choose_tool(self, tool: str) -> None:
        self.cancel()
        self.tool = tool
        self._selected = self._selected if tool == "select" else None

    def handle_at(self, pointer: Pointer) -> Handle | None:
        handles = drags.handles(self.wall, self.selected, pointer.view)
        nearest = min(handles, key=lambda handle: pointer.gap(handle.point), default=None)
        return nearest if nearest and pointer.gap(nearest.point) < HANDLE_RADIUS else None

    def press(self, pointer: Pointer) -> None:
        """The left button went down: start a drag, or place a hold and start to drag that."""
        self.cancel()
        self._press = press = _Press(pointer)
        part = self.picker.part(pointer)
        placing = self.tool in HOLD_KINDS
        if self.selected and (handle := self.handle_at(pointer)):
            verb = handle.verb if handle.verb in ("turn", "lean", "resize") else "move"
            press.action = f"{verb} {self.selected.kind}"
            press.drag = handle.begin(pointer)
        elif part and (placing or self.tool == "select") and self._can_drag(part):
            self._selected = part
            press.action = f"move {part.kind}"
            press.drag = drags.move_part(self.picker, part, pointer)
        elif placing and (surface := self.picker.surface(pointer)) and surface.is_face:
            with self._showing_errors():
                wall, press.action, made = clicks.click(
                    self.tool, self.document, self.picker, pointer
                )
                self.document.preview(wall)
                self._selected = made
                press.drag = made and drags.move_part(self.picker, made, pointer)

    def drag(self, pointer: Pointer, *, fine: bool = False) -> bool:
        """The mouse moved with the button down. Returns whether the view should turn instead."""
        if (press := self._press) is None:
            return False
        press.moved |= (
            math.hypot(pointer.x - press.start.x, pointer.y - press.start.y) > CLICK_TOLERANCE
        )
        if press.moved and press.drag:
            with self._showing_errors():
                self.document.preview(press.drag(pointer, fine) or self.wall)
        return press.moved and not press.drag

    def release(self) -> None:
        """The button came up: commit the drag, or apply the click."""
        press = self._press
        self._press = None
        if press and press.drag:
            self.change(press.action, lambda wall: wall)
        elif press and not press.moved:
            self._click(press.start)

    def cancel(self) -> None:
        """Give up a drag."""
        self._press = None
        self.document.cancel()

    def change(self, action: str, edit: Callable[[Wall], Wall], *, merge: bool = False) -> None:
        """Commit one edit, under a name for undo. ``merge`` joins repeats into one step."""
        self._press = None
        with self._showing_errors():
            self.document.commit(edit(self.wall), action, merge=merge)
        self.document.cancel()

    def undo(self) -> None:
        self._press = None
        self._show_message(
            f"Undone: {action}." if (action := self.document.undo()) else "Nothing to undo."
        )

    def redo(self) -> None:
        self._press = None
        self._show_message(
            f"Redone: {action}." if (action := self.document.redo()) else "Nothing to redo."
        )

    def delete(self) -> None:
        def edit(wall: Wall, part: Part) -> Wall:
            if part.kind in ("spawn", "goal"):
                return (
                    replace(wall, spawn=None) if part.kind == "spawn" else replace(wall, goal=None)
                )
            return (panels.delete if part.is_solid else holds.delete)(wall, part.id)

        self._change_selected("delete", edit, merge=False)

    def duplicate(self) -> None:
        if (part := self.selected) is None or not part.id:
            return
        id = self.document.new_id(part.kind[0])

        def edit(wall: Wall) -> Wall:
            if part.is_solid:
                return panels.copy(wall, part.id, id)
            hold = wall.holds[part.id]
            beside = hold.grip_point - np.copysign(COPY_OFFSET, hold.at[0]) @ hold.panel.axes
            return holds.add(wall, replace(hold, id=id, at=holds.place_on(hold.panel, beside)))

        self.change(f"copy {part.kind}", edit)
        self._selected = copy if (copy := part._replace(id=id)).is_on(self.wall) else part

    def nudge(self, right: float, up: float) -> None:
        """Move what is selected by some metres: a hold on its face, and the rest upright."""

        def edit(wall: Wall, part: Part) -> Wall:
            if part.kind == "hold":
                panel = wall.holds[part.id].panel
                at = np.add(wall.holds[part.id].at, (right, up))
                return holds.move(wall, part.id, panel, panel.point(*at))
            if part.is_solid:
                panel = panel_of(wall, part.id)
                step = right * panel.axes[panels.ACROSS] + (0, 0, up)
                return panels.move(wall, part.id, panels.position(panel) + step)
            put = route.put_spawn if part.kind == "spawn" else route.put_goal
            return put(wall, self.place_of(part) + np.array([right, up, 0]))

        self._change_selected("move", edit)

    def turn(self, degrees: float) -> None:
        """Rotate what is selected anticlockwise."""

        def edit(wall: Wall, part: Part) -> Wall:
            if part.kind == "hold":
                return holds.turn(wall, part.id, wall.holds[part.id].rotation + degrees)
            if part.is_solid:
                return panels.turn(wall, part.id, panel_of(wall, part.id).heading + degrees)
            if part.kind == "spawn" and (spawn := wall.spawn):
                heading = wrap_degrees(spawn.heading + degrees)
                return replace(wall, spawn=replace(spawn, heading=heading))
            return wall

        self._change_selected("turn", edit)

    def grow(self, way: int) -> None:
        """Make what is selected one step larger, or with -1 smaller."""

        def edit(wall: Wall, part: Part) -> Wall:
            if part.kind == "hold":
                depth = wall.holds[part.id].depth
                step = max(abs(depth * GROWTH**way - depth), LEAST_GROWTH)
                return holds.resize(wall, part.id, depth + way * step)
            for axis, side in ((panels.ACROSS, 0), (panels.UP, 1)) if part.is_solid else ():
                length = panel_of(wall, part.id).extent[axis] + way * STRETCH
                wall = panels.stretch(wall, part.id, axis, side, length)
            return wall

        self._change_selected("resize", edit)

    def place_of(self, part: Part) -> Array:
        """The middle of a part, in the world."""
        if part.kind == "hold":
            return self.wall.holds[part.id].grip_point
        if part.is_solid:
            return panel_of(self.wall, part.id).centre
        return np.array(getattr(self.wall, part.kind).at)

    def _can_drag(self, part: Part) -> bool:
        """A panel must be selected first, or every try at turning the view would move one."""
        return not part.is_solid or (part == self.selected and self.tool == "select")

    def _click(self, pointer: Pointer) -> None:
        part = self.picker.part(pointer)
        if self.tool == "select" or (self.tool in HOLD_KINDS and not (part or self.wall.rocks)):
            self._selected = part
            return
        with self._showing_errors():
            wall, action, self._selected = clicks.click(
                self.tool, self.document, self.picker, pointer
            )
            self.document.commit(wall, action)
            if self._selected:  # one panel is seldom followed by another before it is shaped
                self.tool = "select"

    def _change_selected(
        self, verb: str, edit: Callable[[Wall, Part], Wall], *, merge: bool = True
    ) -> None:
        if part := self.selected:
            action = f"{verb} {part.kind} {part.id}".strip()
            self.change(action, lambda wall: edit(wall, part), merge=merge)
        else:
            self._show_message(f"Select something to {verb} first.")

    @contextmanager
    def _showing_errors(self) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            self._show_message(str(error))
