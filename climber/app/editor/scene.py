"""The editor as a scene of the game: what each key and button does."""

import math
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from pyglet.window import key, mouse

from climber.app.editor import toolbox
from climber.app.editor.controls import Controls
from climber.app.editor.dialog import KEYS, Dialog
from climber.app.editor.filing import Filing
from climber.app.editor.workspace import Workspace
from climber.app.hud import screens
from climber.app.input.events import MOST_NOTCHES, ORBIT_PER_PIXEL, ZOOM_PER_NOTCH
from climber.app.scene import Scene
from climber.app.window.window import key_name
from climber.base.errors import InputError

if TYPE_CHECKING:
    from climber.app.shell import Shell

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
        shell: "Shell",
        wall: str | Path | None = None,
        encoding: str | None = None,
        force: bool = False,
    ) -> None:
        super().__init__(shell)
        self.controls = Controls(shell.sketch)
        self.space: Workspace | None = None
        self.filing = Filing(wall, self._say, shell.notify, encoding, force)
        self._panning: set[str] = set()
        self._quiet = self._loading_for = self._notches = 0.0

    @property
    def loading(self) -> bool:
        return self.space is None or self.space.picture.wall is None

    def frame(self, seconds: float) -> None:
        self.controls.layout = self.shell.window.layout
        try:
            self.filing.follow()
        except InputError as error:
            self.shell.notify(str(error))
            self.shell.pop()
            return
        self._take_document()
        if self.space:
            self.space.follow(seconds)
        if self.space is None or self.loading:
            self._loading_for += seconds
            screens.loading(self.shell.sketch, "the wall", self._loading_for, None)
            return
        for name in self._panning:
            right, up = (way * PAN_SPEED * min(seconds, 0.1) for way in PANS[name])
            self.space.orbit.pan(right, up)
        self._quiet = 0.0 if self._panning else self._quiet + seconds
        self.space.draw(self._commands(self.space))
        if dialog := self.filing.dialog:
            dialog.draw(self.controls, lambda answer: partial(self.filing.answer, answer))

    def rest(self, spent: float) -> float:
        """Left alone it draws seldom, which leaves the processor to the solver."""
        return IDLE_FRAME if self._quiet > IDLE_AFTER and not self.loading else super().rest(spent)

    def resume(self) -> None:
        self._quiet = 0.0

    def close(self) -> None:
        self.controls.finish_entry()
        self.filing.close()
        if self.space:
            self.space.close()

    def on_key_press(self, symbol: int, modifiers: int) -> None:
        name, self._quiet = key_name(symbol), 0.0
        entering, accelerated = name in ("ENTER", "RETURN", "NUM_ENTER"), modifiers & key.MOD_ACCEL
        if (space := self._ready_space()) is None:
            return
        if dialog := self.filing.dialog:
            if entering or name == "ESCAPE":
                self.filing.answer(next(iter(dialog.answers)) if entering else dialog.escape)
        elif accelerated:
            self.controls.finish_entry()
            self._shortcut(space, name, shifted=bool(modifiers & key.MOD_SHIFT))
        elif self.controls.entry:
            if entering or name == "TAB":
                self.controls.finish_entry()
            elif name == "ESCAPE":
                self.controls.entry = None
        elif not modifiers & key.MOD_ALT:
            self._key(space, name, fine=bool(modifiers & key.MOD_SHIFT))

    def on_key_release(self, symbol: int, modifiers: int) -> None:
        self._panning.discard(key_name(symbol))

    def on_text(self, text: str) -> None:
        if self.controls.entry:
            self.controls.entry.type(text)

    def on_text_motion(self, motion: int) -> None:
        """Unlike a press, this repeats while a key is held."""
        self._quiet = 0.0
        if entry := self.controls.entry:
            if motion in (key.MOTION_BACKSPACE, key.MOTION_DELETE):
                entry.rub_out()
            entry.fresh = False
        elif (name := key_name(motion)) in ARROWS:
            self._arrow(*ARROWS[name], fine=False)

    def on_mouse_motion(self, x: float, y: float, dx: float, dy: float) -> None:
        self.controls.mouse, self._quiet = (x * self.shell.units, y * self.shell.units), 0.0

    def on_mouse_press(self, x: float, y: float, button: int, modifiers: int) -> None:
        self.on_mouse_motion(x, y, 0, 0)
        if button != mouse.LEFT or (space := self._ready_space()) is None:
            return
        region, entry = self.controls.hovered, self.controls.entry
        if entry and region and region.name == entry.name:
            entry.fresh = False
            return
        self.controls.finish_entry()
        if region and region.click:
            if not self.filing.dialog or region.name in self.filing.dialog.answers:
                self.shell.speaker.cue("move")
                region.click()
        elif not (region or entry or self.filing.dialog):
            space.bench.press(space.pointer)

    def on_mouse_drag(
        self, x: float, y: float, dx: float, dy: float, buttons: int, modifiers: int
    ) -> None:
        self.on_mouse_motion(x, y, dx, dy)
        if (space := self._ready_space()) is None or self.filing.dialog:
            return
        shifted = bool(modifiers & key.MOD_SHIFT)
        if buttons & mouse.LEFT and not space.bench.drag(space.pointer, fine=shifted):
            return
        if shifted or buttons & mouse.MIDDLE:
            side = max(min(self.shell.window.size_in_points()), 1)
            space.orbit.pan(-dx / side, -dy / side)
        else:
            rate = ORBIT_PER_PIXEL * self.shell.options.sensitivity
            space.orbit.turn(-dx * rate, -dy * rate)

    def on_mouse_release(self, x: float, y: float, button: int, modifiers: int) -> None:
        self._quiet = 0.0
        if button == mouse.LEFT and self.space:
            self.space.bench.release()

    def on_mouse_scroll(self, x: float, y: float, scroll_x: float, scroll_y: float) -> None:
        self.on_mouse_motion(x, y, 0, 0)
        notches = min(max(scroll_y, -MOST_NOTCHES), MOST_NOTCHES)
        if (space := self._ready_space()) is None or space.bench.dragging:
            return
        if region := self.controls.hovered:
            self._notches, whole = math.modf(self._notches + notches)  # a trackpad sends fractions
            if region.scroll and whole:
                region.scroll(int(whole))
        else:
            surface = space.bench.finder.surface(space.pointer)
            on_wall = surface and (surface.panel or surface.is_rock)
            space.orbit.zoom(
                ZOOM_PER_NOTCH**notches, surface.point if surface and on_wall else None
            )

    def on_pad_press(self, button: str) -> None:
        """Editing needs a mouse, but nobody is left stuck here. Unsaved work is kept."""
        if button in ("b", "start"):
            self.shell.pop()

    def on_deactivate(self) -> None:
        """Whatever comes up while another window has the focus is never reported."""
        self._panning.clear()
        if self.space and self.space.bench.dragging:
            self.space.bench.release()

    def _ready_space(self) -> Workspace | None:
        """None while another wall is on its way."""
        space = self.space
        current = space and not self.loading and space.bench.document is self.filing.document
        return space if current else None

    def _take_document(self) -> None:
        old, document = self.space, self.filing.document
        if (old and old.bench.document) is document:
            return
        self.space = Workspace(self.shell, self.controls, document) if document else None
        self.controls.entry, self.controls.regions = None, []
        if document:
            self.shell.show_scan_notes(document.wall)
        if old:
            old.close()
            if self.space and self.filing.reloaded:
                self.space.orbit = old.orbit
                self.space.say("The file changed on disk, and was read again.")

    def _say(self, text: str) -> None:
        if self.space:
            self.space.say(text)

    def _commands(self, space: Workspace) -> dict[str, Callable[[], None]]:
        bench = space.bench
        commands: dict[str, Callable[[], None]] = {
            "Menu": partial(self.filing.leave, self.shell.pop),
            "New": self.filing.new,
            "Save": self.filing.save,
            "Keys": self._help,
            "Does it go?": space.ask,
            "Test climb": space.test,
        }
        commands |= {"Undo": bench.undo} if bench.document.can_undo else {}
        return commands | ({"Redo": bench.redo} if bench.document.can_redo else {})

    def _help(self) -> None:
        self.filing.dialog = Dialog("Keys", "", {"Go on editing": lambda: None}, KEYS)

    def _shortcut(self, space: Workspace, name: str, *, shifted: bool) -> None:
        bench = space.bench
        if name in ("S", "N", "D"):
            bench.release()
        match name:
            case "Z":
                bench.redo() if shifted else bench.undo()
            case "Y":
                bench.redo()
            case "S":
                self.filing.save()
            case "N":
                self.filing.new()
            case "D":
                bench.duplicate()

    def _key(self, space: Workspace, name: str, *, fine: bool) -> None:
        bench = space.bench
        match name:
            case "ESCAPE":
                self._escape(space)
            case "DELETE" | "BACKSPACE":
                bench.delete()
            case "Q" | "E":
                bench.turn(TURNS[fine] * (1 if name == "Q" else -1))
            case "Z" | "X":
                bench.grow(1 if name == "X" else -1)
            case "F":
                space.frame_selection()
            case "T":
                space.test()
            case "G":
                space.ask()
            case "H" | "F1":
                bench.cancel()
                self._help()
            case _ if fine and name in ARROWS:  # with Shift it is no text motion
                self._arrow(*ARROWS[name], fine=True)
            case _ if name in PANS:
                self._panning.add(name)
            case _ if name in TOOLS:
                bench.take(TOOLS[name])

    def _arrow(self, right: int, up: int, *, fine: bool) -> None:
        if (space := self._ready_space()) is None or self.filing.dialog:
            return
        if space.bench.selected:
            space.bench.nudge(right * NUDGES[fine], up * NUDGES[fine])
        else:
            space.orbit.pan(right * ARROW_PAN, up * ARROW_PAN)

    def _escape(self, space: Workspace) -> None:
        bench = space.bench
        if bench.dragging:
            bench.cancel()
        elif bench.selected or bench.tool != "select":
            bench.take("select")
            bench.select(None)
        else:
            self.filing.leave(self.shell.pop)
