"""Turns the editor's clicks, drags and keys into edits of the document."""

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import NamedTuple

from climber.app.editor.tools import clicks, drags
from climber.app.editor.tools.drags import Drag, Handle
from climber.app.editor.tools.picking import PartPicker, Pointer
from climber.base.errors import InputError
from climber.editor import photos, problems, selection
from climber.editor.document import Document
from climber.editor.parts import Part
from climber.editor.photo_images import read_photo
from climber.wall.model import Wall
from climber.wall.parts.holds import HOLD_KINDS

CLICK_TOLERANCE = 4.0  # units that the mouse may move in a click
HANDLE_RADIUS = 12.0  # units


@dataclass
class _Press:
    start: Pointer
    action: str = ""
    drag: Drag | None = None  # with none it is a click, or turns the view
    moved: bool = False
    on_handle: bool = False


class _Choice(NamedTuple):
    """A problem's name, among those that the wall had when it was last looked for."""

    name: str = ""
    among: tuple[str, ...] = ()


class EditController:
    """Holds the chosen tool and problem, the selection and the drag in progress.

    ``show_message`` is given the reason when an edit is refused.
    """

    def __init__(self, document: Document, show_message: Callable[[str], None]) -> None:
        self.document = document
        self._show_message = show_message
        wall = document.wall
        is_bare = wall.panels and not (wall.holds or wall.spawn or wall.rocks)
        self.tool = HOLD_KINDS[0] if is_bare else "select"
        self._selected: Part | None = None
        self.matching = ""  # the panel whose photo's corners are being matched
        self._problem = _Choice()
        self._shown = wall
        self._press: _Press | None = None
        self._part_picker = PartPicker(document.wall)

    @property
    def wall(self) -> Wall:
        return self.document.wall

    @property
    def problem(self) -> str:
        """The name of the problem that is being worked on, or "". It follows a change of name."""
        name, before = self._problem
        names = tuple(each.name for each in self.wall.problems)
        if name and name not in names:
            is_renamed = name in before and len(names) == len(before)
            name = names[before.index(name)] if is_renamed else ""
        self._problem = _Choice(name, names)
        return name

    @property
    def shown(self) -> Wall:
        """The wall as it is drawn and climbed: as the chosen problem, if there is one."""
        name = self.problem
        if self._shown.whole is not self.wall or self._shown.problem != name:
            self._shown = self.wall.with_problem(name) if name else self.wall
        return self._shown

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
        part = self.selected
        if part and part.kind in ("panel", "corner") and tool in ("select", "corners"):
            self._selected = Part("corner" if tool == "corners" else "panel", part.id)
        elif tool != "select":
            self._selected = None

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
            press.action = _action(handle, self.selected)
            press.on_handle = True
            with self._showing_errors():
                press.drag = handle.begin(pointer)
                if handle.selects:  # which it may have yet to make
                    self.document.preview(press.drag(pointer, False) or self.wall)
                    self._selected = handle.selects
        elif part and (placing or self.tool == "select") and self._can_drag(part):
            self._selected = part
            press.action = f"move {part.kind}"
            press.drag = drags.move_part(self.picker, part, pointer)
        elif placing and (surface := self.picker.surface(pointer)) and surface.is_face:
            with self._showing_errors():
                wall, press.action, made = clicks.click(
                    self.tool, self.document, self.picker, pointer, self.problem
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
        if press and press.on_handle and not press.moved and self.tool in HOLD_KINDS:
            self._selected = None  # its knobs may cover the place of the next hold
            self.press(press.start)
            self.release()
        elif press and press.drag:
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
        part = self.selected
        self._change_selected("delete", selection.delete, merge=False)
        if part and part.kind == "corner" and not self.selected:  # it was the last of its outline
            self._selected = part._replace(corner=0)

    def duplicate(self) -> None:
        if (part := self.selected) is None or not selection.can_copy(part):
            return
        id = self.document.new_id(part.kind[0])

        def edit(wall: Wall) -> Wall:
            wall = selection.copy(wall, part, id)
            joins = self.problem and part.kind == "hold"
            return problems.next_use(wall, self.problem, id) if joins else wall

        self.change(f"copy {part.kind}", edit)
        self._selected = copy if (copy := part._replace(id=id)).is_on(self.wall) else part

    def nudge(self, right: float, up: float) -> None:
        self._change_selected("move", partial(selection.nudge, right=right, up=up))

    def turn(self, degrees: float) -> None:
        self._change_selected("turn", partial(selection.turn, degrees=degrees))

    def grow(self, way: int) -> None:
        self._change_selected("resize", partial(selection.grow, way=way))

    def choose_problem(self, name: str) -> None:
        """Work on a problem, or with "" on the wall's own route."""
        self.cancel()
        self._selected = None
        self._problem = _Choice(name, tuple(each.name for each in self.wall.problems))

    def step_problem(self, way: int) -> None:
        """Go to the next problem or the one before. The whole wall comes before the first."""
        names = ["", *(each.name for each in self.wall.problems)]
        self.choose_problem(names[(names.index(self.problem) + way) % len(names)])

    def add_problem(self) -> None:
        name = problems.new_name(self.wall)
        self.change("new problem", partial(problems.add, name=name))
        self.choose_problem(name)
        self.choose_tool("use")

    def copy_problem(self) -> None:
        name = problems.new_name(self.wall, self.problem)
        self.change("copy problem", partial(problems.copy, name=self.problem, new_name=name))
        self.choose_problem(name)

    def delete_problem(self) -> None:
        self.change(f"delete problem {self.problem}", partial(problems.delete, name=self.problem))

    def put_photo(self, panel: str, path: Path) -> None:
        """Put a picture on a panel if it can be read, and go on to match its corners."""
        with self._showing_errors():
            read_photo(path)
            file = photos.relative_name(path, self.document.folder)
            self.document.commit(photos.put(self.wall, panel, file), "add photo")
            self.matching = panel

    def _can_drag(self, part: Part) -> bool:
        """A panel must be selected first, or every try at turning the view would move one.

        A hold tool puts holds on a volume, and does not take it up.
        """
        if part.is_solid:
            return part == self.selected and self.tool == "select"
        return part.kind != "volume" or self.tool == "select"

    def _click(self, pointer: Pointer) -> None:
        part = self.picker.part(pointer)
        if self.tool == "select" or (self.tool in HOLD_KINDS and not (part or self.wall.rocks)):
            self._selected = part
            return
        with self._showing_errors():
            wall, action, self._selected = clicks.click(
                self.tool, self.document, self.picker, pointer, self.problem
            )
            self.document.commit(wall, action)
            if self._selected and self.tool != "corners":  # a new part is shaped next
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


def _action(handle: Handle, part: Part) -> str:
    """The name of a handle's drag, for undo."""
    if handle.verb == "add corner":
        return handle.verb
    verbs = {"turn": "turn", "lean": "lean", "resize": "resize", "depth": "resize"}
    return f"{verbs.get(handle.verb, 'move')} {part.kind}"
