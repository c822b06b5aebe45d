"""The editor as a scene of the game: what each key and button does."""

import math
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

from pyglet.window import key, mouse

from climber.app.editor.cards import toolbox
from climber.app.editor.cards.dialog import KEYS, Dialog
from climber.app.editor.file_actions import FileActions
from climber.app.editor.workspace import Workspace
from climber.app.input.mouse import ORBIT_PER_PIXEL, ZOOM_PER_NOTCH, wheel_notches
from climber.app.scene import Scene
from climber.app.shell import Shell
from climber.app.ui.loading_screen import draw_loading_screen
from climber.app.ui.text_field import TextEntry
from climber.app.ui.widget_layer import WidgetLayer
from climber.app.window.window import key_name
from climber.base.errors import InputError

TOOLS = {name: tool for tool, name in toolbox.KEYS.items()}
ARROWS = {"LEFT": (-1, 0), "RIGHT": (1, 0), "UP": (0, 1), "DOWN": (0, -1)}
PANS = {"A": (-1, 0), "D": (1, 0), "W": (0, 1), "S": (0, -1)}
PAN_SPEED = 0.8  # pictures a second, by key
ARROW_PAN = 0.04  # of the picture
NUDGES, TURNS = (0.05, 0.01), (15, 1)  # m and degrees: as usual, and with Shift
IDLE_AFTER = 2.0  # s with no input, after which it draws less often
IDLE_FRAME = 0.3  # s


class EditorScene(Scene):
    """Edits a shipped wall or a file; with None, a new wall or the last unsaved one."""

    def __init__(
        self,
        shell: Shell,
        wall: str | Path | None = None,
        encoding: str | None = None,
        force: bool = False,
    ) -> None:
        self.shell = shell
        self.ui = WidgetLayer(shell.sketch)
        self.workspace: Workspace | None = None
        self.files = FileActions(wall, self._show_message, shell.notify, encoding, force)
        self._panning: set[str] = set()
        self._idle_seconds = self._loading_for = self._notches = 0.0

    @property
    def loading(self) -> bool:
        return self.workspace is None or self.workspace.picture.wall is None

    def frame(self, seconds: float) -> None:
        self.ui.layout = self.shell.window.layout
        try:
            self.files.update()
        except InputError as error:
            self.shell.notify(str(error))
            self.shell.pop()
            return
        self._take_document()
        if self.workspace:
            self.workspace.update(seconds)
        if self.workspace is None or self.loading:
            self._loading_for += seconds
            draw_loading_screen(self.shell.sketch, "the wall", self._loading_for, None)
            return
        for name in self._panning:
            right, up = (way * PAN_SPEED * min(seconds, 0.1) for way in PANS[name])
            self.workspace.camera.pan(right, up)
        self._idle_seconds = 0.0 if self._panning else self._idle_seconds + seconds
        self.workspace.draw(self._commands(self.workspace))
        if dialog := self.files.dialog:
            dialog.draw(self.ui, lambda answer: partial(self.files.answer, answer))

    def rest(self, spent: float) -> float:
        """With no input it draws seldom, which leaves the processor to the solver."""
        return (
            IDLE_FRAME
            if self._idle_seconds > IDLE_AFTER and not self.loading
            else super().rest(spent)
        )

    def resume(self) -> None:
        self._idle_seconds = 0.0

    def close(self) -> None:
        self.ui.finish_entry()
        self.files.close()
        if self.workspace:
            self.workspace.close()

    def on_key_press(self, symbol: int, modifiers: int) -> None:
        name = key_name(symbol)
        self._idle_seconds = 0.0
        entering = name in ("ENTER", "RETURN", "NUM_ENTER")
        # Windows reports AltGr, with which many keyboards type a backslash, as Ctrl and Alt.
        accelerated = modifiers & key.MOD_ACCEL and not modifiers & key.MOD_ALT
        if (workspace := self._ready_workspace()) is None:
            return
        if dialog := self.files.dialog:
            if entering or name == "ESCAPE":
                self.files.answer(next(iter(dialog.answers)) if entering else dialog.escape)
        elif accelerated and self.ui.entry and name not in ("S", "N", "Z", "Y"):
            self._text_shortcut(self.ui.entry, name)
        elif accelerated:
            self.ui.finish_entry()
            self._shortcut(workspace, name, shifted=bool(modifiers & key.MOD_SHIFT))
        elif self.ui.entry:
            if entering or name == "TAB":
                self.ui.finish_entry()
            elif name == "ESCAPE":
                self.ui.entry = None
        elif workspace.photo_match:
            if entering or name == "ESCAPE":
                workspace.photo_match.finish()
        elif not modifiers & key.MOD_ALT:
            self._key(workspace, name, fine=bool(modifiers & key.MOD_SHIFT))

    def on_key_release(self, symbol: int, modifiers: int) -> None:
        self._panning.discard(key_name(symbol))

    def on_text(self, text: str) -> None:
        if self.ui.entry:
            self.ui.entry.type(text)

    def on_text_motion(self, motion: int) -> None:
        """Unlike a press, this repeats while a key is held."""
        self._idle_seconds = 0.0
        if entry := self.ui.entry:
            if motion in (key.MOTION_BACKSPACE, key.MOTION_DELETE):
                entry.backspace()
            if motion != key.MOTION_COPY:
                entry.all_selected = False
        elif (name := key_name(motion)) in ARROWS:
            self._arrow(*ARROWS[name], fine=False)

    def on_mouse_motion(self, x: float, y: float, dx: float, dy: float) -> None:
        self.ui.mouse = (x * self.shell.units, y * self.shell.units)
        self._idle_seconds = 0.0

    def on_mouse_press(self, x: float, y: float, button: int, modifiers: int) -> None:
        self.on_mouse_motion(x, y, 0, 0)
        if button != mouse.LEFT or (workspace := self._ready_workspace()) is None:
            return
        widget = self.ui.hovered
        entry = self.ui.entry
        if entry and widget and widget.name == entry.name:
            entry.all_selected = False
            return
        workspace.show_message("")  # or an old refusal would seem to be of this click
        self.ui.finish_entry()
        if widget and widget.activate:
            if not self.files.dialog or widget.name in self.files.dialog.answers:
                self.shell.speaker.cue("move")
                widget.activate()
        elif not (widget or entry or self.files.dialog):
            if workspace.photo_match:
                workspace.photo_match.press()
            else:
                workspace.controller.press(workspace.pointer)

    def on_mouse_drag(
        self, x: float, y: float, dx: float, dy: float, buttons: int, modifiers: int
    ) -> None:
        self.on_mouse_motion(x, y, dx, dy)
        if (workspace := self._ready_workspace()) is None or self.files.dialog:
            return
        shifted = bool(modifiers & key.MOD_SHIFT)
        if workspace.photo_match:
            workspace.photo_match.drag(fine=shifted)
            return
        if buttons & mouse.LEFT and not workspace.controller.drag(workspace.pointer, fine=shifted):
            return
        if shifted or buttons & mouse.MIDDLE:
            side = max(min(self.shell.window.size_in_points()), 1)
            workspace.camera.pan(-dx / side, -dy / side)
        else:
            rate = ORBIT_PER_PIXEL * self.shell.options.sensitivity
            workspace.camera.turn(-dx * rate, -dy * rate)

    def on_mouse_release(self, x: float, y: float, button: int, modifiers: int) -> None:
        self._idle_seconds = 0.0
        if button == mouse.LEFT and self.workspace:
            self.workspace.controller.release()
            if self.workspace.photo_match:
                self.workspace.photo_match.release()

    def on_mouse_scroll(self, x: float, y: float, scroll_x: float, scroll_y: float) -> None:
        self.on_mouse_motion(x, y, 0, 0)
        notches = wheel_notches(scroll_y)
        if (workspace := self._ready_workspace()) is None or workspace.controller.dragging:
            return
        if widget := self.ui.hovered:
            self._notches, whole = math.modf(self._notches + notches)  # a trackpad sends fractions
            if widget.adjust and whole:
                widget.adjust(int(whole))
        else:
            surface = workspace.controller.picker.surface(workspace.pointer)
            on_wall = surface and (surface.panel or surface.is_rock)
            workspace.camera.zoom(
                ZOOM_PER_NOTCH**notches, surface.point if surface and on_wall else None
            )

    def on_file_drop(self, x: float, y: float, path: Path) -> bool:
        self.on_mouse_motion(x, y, 0, 0)
        if (workspace := self._ready_workspace()) and not self.files.dialog:
            self.ui.finish_entry()
            workspace.drop_photo(path)
        return True

    def on_pad_press(self, button: str) -> None:
        """Editing needs a mouse, so a gamepad can only leave. Unsaved work stays in its draft."""
        if button in ("b", "start"):
            self.shell.pop()

    def on_deactivate(self) -> None:
        """Release everything, as no key or button is reported up while the focus is elsewhere."""
        self._panning.clear()
        if self.workspace and self.workspace.controller.dragging:
            self.workspace.controller.release()

    def _ready_workspace(self) -> Workspace | None:
        """The workspace, or None while a wall is loading."""
        workspace = self.workspace
        current = (
            workspace and not self.loading and workspace.controller.document is self.files.document
        )
        return workspace if current else None

    def _take_document(self) -> None:
        """Make a new workspace if another document has been opened."""
        old = self.workspace
        document = self.files.document
        if (old and old.controller.document) is document:
            return
        self.workspace = Workspace(self.shell, self.ui, document) if document else None
        self.ui.entry = None
        self.ui.widgets = []
        if self.workspace and document:
            self.shell.show_scan_notes(document.wall)
            reloaded = old.controller.problem if old and self.files.reloaded else ""
            with suppress(InputError):  # the file or its draft has no such problem any more
                problem = document.wall.problem_named(reloaded or self.files.problem)
                self.workspace.controller.choose_problem(problem.name)
        if old:
            old.close()
            if self.workspace and self.files.reloaded:
                self.workspace.camera = old.camera
                self.workspace.show_message("The file changed on disk, and was read again.")

    def _show_message(self, text: str) -> None:
        if self.workspace:
            self.workspace.show_message(text)

    def _commands(self, workspace: Workspace) -> dict[str, Callable[[], None]]:
        controller = workspace.controller
        commands: dict[str, Callable[[], None]] = {
            "Menu": partial(self.files.leave, self.shell.pop),
            "New": self.files.new,
            "Save": self.files.save,
            "Keys": self._help,
            "Does it go?": workspace.ask_solver,
            "Test climb": workspace.try_out_wall,
        }
        commands |= {"Undo": controller.undo} if controller.document.can_undo else {}
        return commands | ({"Redo": controller.redo} if controller.document.can_redo else {})

    def _help(self) -> None:
        self.files.dialog = Dialog("Keys", "", {"Go on editing": lambda: None}, KEYS)

    def _text_shortcut(self, entry: TextEntry, name: str) -> None:
        match name:
            case "A":
                entry.all_selected = True
            case "C":
                self.shell.window.set_clipboard_text(entry.text)
            case "V":
                entry.type(self.shell.window.get_clipboard_text())

    def _shortcut(self, workspace: Workspace, name: str, *, shifted: bool) -> None:
        controller = workspace.controller
        if name in ("S", "N", "D"):
            controller.release()
        match name:
            case "Z":
                controller.redo() if shifted else controller.undo()
            case "Y":
                controller.redo()
            case "S":
                self.files.save()
            case "N":
                self.files.new()
            case "D" if not workspace.photo_match:
                controller.duplicate()

    def _key(self, workspace: Workspace, name: str, *, fine: bool) -> None:
        controller = workspace.controller
        match name:
            case "ESCAPE":
                self._escape(workspace)
            case "DELETE" | "BACKSPACE":
                controller.delete()
            case "Q" | "E":
                controller.turn(TURNS[fine] * (1 if name == "Q" else -1))
            case "Z" | "X":
                controller.grow(1 if name == "X" else -1)
            case "F":
                workspace.frame_selection()
            case "T":
                workspace.try_out_wall()
            case "G":
                workspace.ask_solver()
            case "PAGEUP" | "PAGEDOWN":
                controller.step_problem(1 if name == "PAGEDOWN" else -1)
            case "H" | "F1":
                controller.cancel()
                self._help()
            case _ if fine and name in ARROWS:  # with Shift it is no text motion
                self._arrow(*ARROWS[name], fine=True)
            case _ if name in PANS:
                self._panning.add(name)
            case _ if name in TOOLS:
                controller.choose_tool(TOOLS[name])

    def _arrow(self, right: int, up: int, *, fine: bool) -> None:
        if (workspace := self._ready_workspace()) is None or self.files.dialog:
            return
        if workspace.controller.selected and not workspace.photo_match:
            workspace.controller.nudge(right * NUDGES[fine], up * NUDGES[fine])
        else:
            workspace.camera.pan(right * ARROW_PAN, up * ARROW_PAN)

    def _escape(self, workspace: Workspace) -> None:
        controller = workspace.controller
        if controller.dragging:
            controller.cancel()
        elif workspace.problem_bar.is_open:
            workspace.problem_bar.is_open = False
        elif controller.selected or controller.tool != "select":
            controller.choose_tool("select")
            controller.select(None)
        else:
            self.files.leave(self.shell.pop)
