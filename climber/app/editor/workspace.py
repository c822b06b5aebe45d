"""One open wall in the editor: its view, its checks and its cards."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path

import numpy as np

from climber.app.editor.cards import bars, toolbox
from climber.app.editor.cards.inspector import Inspector
from climber.app.editor.cards.problem_bar import ProblemBar
from climber.app.editor.cards.solver_report import SolverReport
from climber.app.editor.photo_match import PhotoMatch
from climber.app.editor.solver_check import SolverCheck
from climber.app.editor.start_check import StartCheck, StartResult
from climber.app.editor.tools import clicks, drags
from climber.app.editor.tools.controller import EditController
from climber.app.editor.tools.picking import Pointer
from climber.app.editor.try_out import TryOutScene
from climber.app.editor.viewport.marks import EditorMarks
from climber.app.editor.viewport.wall_picture import WallPicture
from climber.app.shell import Shell
from climber.app.ui.layout import GAP, Box
from climber.app.ui.orbit_camera import OrbitCamera
from climber.app.ui.reading_time import reading_time
from climber.app.ui.widget_layer import WidgetLayer
from climber.base.errors import InputError
from climber.base.terms import HANDS
from climber.editor import photos, route
from climber.editor.document import Document
from climber.editor.parts import panel_of
from climber.editor.selection import place_of
from climber.render.camera.view import View
from climber.render.materials.palette import GOOD, WARNING, WHITE, Colour
from climber.sim.frame import Frame
from climber.sim.scripts.reader import parse_script
from climber.wall.model import Wall
from climber.wall.parts.holds import HOLD_KINDS, Hold

CARD_WIDTH = 252
LEAST_REPORT = 110  # units of height
VIEW_HINT = "Right-drag to look, scroll to zoom."


class Workspace:
    """All that is replaced when another wall is opened."""

    def __init__(self, shell: Shell, ui: WidgetLayer, document: Document) -> None:
        self._shell = shell
        self._ui = ui
        self.controller = EditController(document, self.show_message)
        self.camera = OrbitCamera(document.wall)
        self.picture = WallPicture(document.folder)
        self.problem_bar = ProblemBar(self.controller)
        self.photo_match: PhotoMatch | None = None
        self.report: SolverReport | None = None
        self.start: StartResult | None = None
        self.message = ""
        self._message_seconds = 0.0
        self._start_check = StartCheck()

    @property
    def view(self) -> View:
        """The camera's view, in the sketch's units."""
        sketch = self._ui.sketch
        return self.camera.view(round(sketch.width), round(sketch.height))

    @property
    def pointer(self) -> Pointer:
        return Pointer(self.view, *self._ui.mouse)

    @property
    def fault(self) -> str:
        """What keeps the wall from being climbed, as far as is known."""
        return (self.start.fault if self.start else "") or route.next_step_hint(
            self.controller.shown
        )

    def show_message(self, text: str) -> None:
        """Show a line in place of the advice, for long enough to read it."""
        self.message = text
        self._message_seconds = reading_time(text)

    def frame_selection(self) -> None:
        if part := self.controller.selected:
            size = max(panel_of(self.controller.shown, part.id).extent) if part.is_solid else 0.0
            self.camera.frame_point(place_of(self.controller.wall, part), size)
        else:
            self.camera.frame(self.controller.shown)

    def try_out_wall(self) -> None:
        """Start a test climb, for which the wall needs a start but no finish."""
        self.controller.cancel()
        if not self.controller.shown.has_start:
            self.show_message(f"It cannot be climbed yet. {self.fault}")
        elif self.start and not self.start.frame:
            self.show_message(f"It cannot be climbed yet. {self.start.fault}")
        else:
            self._shell.push(TryOutScene(self._shell, self._climbed_wall()))

    def ask_solver(self) -> None:
        """Ask whether the wall goes, and open the card for the answer."""
        self.controller.cancel()
        if self.controller.shown.spawn:
            self.show_message("The solver climbs from start holds, and this wall begins on foot.")
        elif route.next_step_hint(self.controller.shown) or (self.start and not self.start.frame):
            self.show_message(f"The solver cannot try it yet. {self.fault}")
        else:
            self.close_report()
            self.controller.select(None)
            check = SolverCheck(self._climbed_wall(), self._shell.settings)
            self.report = SolverReport(check, self._watch, self.close_report)

    def drop_photo(self, path: Path) -> None:
        """Put a dropped file on the selected panel, or the one under the mouse, or the only one."""
        controller = self.controller
        controller.cancel()
        surface = controller.picker.surface(self.pointer)
        panels = [panel.id for panel in controller.wall.panels if not panel.is_block]
        wanted = (
            controller.matching,
            controller.selected.id if controller.selected and controller.selected.is_solid else "",
            surface.panel.id if surface and surface.panel else "",
            panels[0] if len(panels) == 1 else "",
        )
        if panel := next((id for id in wanted if id in panels), ""):
            controller.put_photo(panel, path.absolute())
        else:
            self.show_message("Select the panel that this photo shows, and drop it again.")

    def close_report(self) -> None:
        if self.report:
            self.report.check.cancel()
            self.report = None

    def close(self) -> None:
        self.close_report()
        self.picture.close()
        if self.photo_match:
            self.photo_match.close()

    def update(self, seconds: float) -> None:
        self._update_photo_match()
        if not self.photo_match:
            self.picture.update(self.controller.shown)
        if not self.controller.dragging:
            self.start = self._start_check.update(self.controller.shown, self._shell.settings)
        if self.report:
            self.report.check.update(seconds)
        self._message_seconds -= min(seconds, 1.0)
        self.message = self.message if self._message_seconds > 0 else ""

    def draw(self, commands: Mapping[str, Callable[[], None]]) -> None:
        ui = self._ui
        controller = self.controller
        sketch = self._ui.sketch
        hovered = ui.hovered
        pointer = self.pointer
        ui.widgets = []
        if self.photo_match:
            self.photo_match.draw(self.message)
            usable = {name: commands[name] for name in ("Save", "Undo", "Redo") if name in commands}
            bars.draw_toolbar(ui, controller.document, usable, ready=False)
            return
        self.picture.draw(pointer.view, sketch.pixels, self._shell.quality, self._ghost())
        self._draw_marks(
            EditorMarks(sketch, pointer.view, controller.shown), None if hovered else pointer
        )
        sketch.flush()
        top = sketch.height - bars.HEIGHT - GAP
        right = sketch.width - GAP - CARD_WIDTH
        bars.draw_toolbar(ui, controller.document, commands, ready=not self.fault)
        toolbox.draw(ui, controller, GAP, top, self._wanted_tool())
        below = Inspector(ui, controller).draw(right, top, CARD_WIDTH) - 2 * GAP
        if self.report and below > LEAST_REPORT:
            self.report.draw(ui, controller, Box(right, GAP, CARD_WIDTH, below))
        left = toolbox.WIDTH + 2 * GAP
        hint = (hovered and hovered.tip) or f"{clicks.HINTS[controller.tool]} {VIEW_HINT}"
        bars.draw_advice(ui, Box(left, GAP, right - GAP - left, 0), *self._headline(), hint)
        self.problem_bar.draw(ui, (left + right - GAP) / 2, top)

    def _climbed_wall(self) -> Wall:
        """The wall or the chosen problem, with the text that a replay of it stores."""
        wall = self.controller.document.wall_with_text()
        return wall.with_problem(name) if (name := self.controller.problem) else wall

    def _update_photo_match(self) -> None:
        """Open or close the screen for matching a photo, as the controller has it."""
        controller = self.controller
        photo = photos.photo_on(controller.wall, controller.matching)
        if self.photo_match and not (photo and photo.file == self.photo_match.file):
            self.photo_match.close()
            self.photo_match = None
        try:
            if photo and not self.photo_match:
                self.photo_match = PhotoMatch(self._ui, controller, photo, self.show_message)
        except InputError as error:
            self.show_message(str(error))
        if not self.photo_match:
            controller.matching = ""

    def _headline(self) -> tuple[str, Colour]:
        if self.message:
            return self.message, WHITE
        if fault := self.controller.document.warning or self.picture.warning or self.fault:
            return fault, WARNING
        spell = self._ui.layout.spell
        if self.controller.shown.spawn:
            return spell("Ready. Press {T} to try it."), GOOD
        return spell("Ready. Press {T} to climb it, or {G} to ask whether it goes."), GOOD

    def _wanted_tool(self) -> str:
        """The tool that the advice tells the user to choose next, if any."""
        next_step_hint = route.next_step_hint(self.controller.shown)
        return next(
            (tool for tool in clicks.HINTS if f"Choose {tool.capitalize()}" in next_step_hint), ""
        )

    def _ghost(self) -> tuple[Wall, Frame] | None:
        """The climber after the move that is pointed at, or where it got stuck, or on the start."""
        if self.report and (solution := self.report.check.solution):
            wall = self.report.check.wall
            lit = self.report.lit
            if lit is not None:
                later = (frame for frame in solution.frames if frame.t > solution.moves[lit].t)
                return wall, next(later, solution.frames[-1])
            if not solution.solved and self.report.check.applies_to(self.controller.shown):
                return wall, solution.frames[-1]
        start = self.start
        return (start.wall, start.frame) if start and start.frame else None

    def _draw_marks(self, marks: EditorMarks, pointer: Pointer | None) -> None:
        controller = self.controller
        selected = self.controller.selected
        handle = None
        marks.route()
        if self.report and (solution := self.report.check.solution):
            if self.report.check.applies_to(controller.shown):
                marks.moves(solution.moves, self.report.lit)
            if not solution.solved:
                tips = solution.frames[-1].tips[list(HANDS)]
                marks.stuck(tips[np.argmax(tips[:, 2])])
        if pointer and not controller.dragging and not (handle := controller.handle_at(pointer)):
            self._draw_hover(marks, pointer)
        if selected:
            if controller.dragging and selected.kind == "hold":
                marks.reach(controller.wall.holds[selected.id])
            marks.part(selected, WARNING)
            marks.handles(drags.handles(controller.wall, selected, self.view), handle)

    def _draw_hover(self, marks: EditorMarks, pointer: Pointer) -> None:
        """Outline what a click would select or make."""
        tool = self.controller.tool
        picker = self.controller.picker
        part = picker.part(pointer)
        building = tool in ("panel", "block", "volume")
        is_surface = part and (part.is_solid or part.kind == "volume")
        if tool == "corners":
            if part and part.kind == "panel" and not self.controller.selected:
                marks.part(part, WHITE)
        elif part and not building and (tool == "select" or not is_surface):
            marks.part(part, WHITE)
            if part.kind == "hold" and part != self.controller.selected:
                marks.name(self.controller.wall.holds[part.id])
        elif (building or tool in HOLD_KINDS) and (surface := picker.surface(pointer)):
            with suppress(InputError):
                marks.preview(made_part := clicks.new_part(tool, "", surface, pointer))
                if isinstance(made_part, Hold) and made_part.is_handhold:
                    marks.reach(made_part)

    def _watch(self) -> None:
        """Play the solver's script in a test climb."""
        if self.report and (solution := self.report.check.solution):
            wall = self.report.check.wall
            self._shell.push(TryOutScene(self._shell, wall, parse_script(solution.script, wall)))
