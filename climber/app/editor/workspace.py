"""One wall on the screen: its picture, its marks and its cards."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import TYPE_CHECKING

import numpy as np

from climber.app.editor import bars, drags, toolbox, tools
from climber.app.editor.bench import Bench
from climber.app.editor.checks import Opening, StartCheck, Verdict
from climber.app.editor.controls import Controls
from climber.app.editor.inspector import Inspector
from climber.app.editor.marks import Marks
from climber.app.editor.orbit import Orbit
from climber.app.editor.picture import Picture
from climber.app.editor.pointing import Pointer
from climber.app.editor.report import Report
from climber.app.hud.advice import reading_time
from climber.app.menus.controls import Box
from climber.app.play.scene import try_out
from climber.app.widgets import GAP
from climber.base.errors import InputError
from climber.base.terms import HANDS
from climber.editor import route
from climber.editor.document import Document
from climber.editor.parts import panel_of
from climber.render.camera.view import View
from climber.render.materials.palette import GOOD, WARNING, WHITE, Colour
from climber.sim.frame import Frame
from climber.sim.scripts.reader import parse_script
from climber.wall.model import HOLD_KINDS, Hold, Wall

if TYPE_CHECKING:
    from climber.app.shell import Shell

CARD_WIDTH = 252
LEAST_REPORT = 110  # units of height
VIEW_HINT = "Right-drag to look, scroll to zoom."


class Workspace:
    """All that is replaced when another wall is opened."""

    def __init__(self, shell: "Shell", controls: Controls, document: Document) -> None:
        self._shell, self._controls = shell, controls
        self.bench, self.orbit = Bench(document, self.say), Orbit(document.wall)
        self.picture = Picture()
        self.report: Report | None = None
        self.opening: Opening | None = None
        self.said, self._said_for = "", 0.0
        self._start = StartCheck(shell.settings)

    @property
    def view(self) -> View:
        """In the sketch's units."""
        sketch = self._controls.sketch
        return self.orbit.view(round(sketch.width), round(sketch.height))

    @property
    def pointer(self) -> Pointer:
        return Pointer(self.view, *self._controls.mouse)

    @property
    def problem(self) -> str:
        """What keeps the wall from being climbed, as far as is known."""
        return (self.opening.trouble if self.opening else "") or route.lack(self.bench.wall)

    def say(self, text: str) -> None:
        """Show it in place of the advice, for a while."""
        self.said, self._said_for = text, reading_time(text)

    def frame_selection(self) -> None:
        if part := self.bench.selected:
            size = max(panel_of(self.bench.wall, part.id).extent) if part.is_solid else 0.0
            self.orbit.close_in(self.bench.place_of(part), size)
        else:
            self.orbit.frame(self.bench.wall)

    def test(self) -> None:
        """A wall needs no finish to be tried."""
        self.bench.cancel()
        if not route.has_start(self.bench.wall):
            self.say(f"It cannot be climbed yet. {self.problem}")
        elif self.opening and not self.opening.frame:
            self.say(f"It cannot be climbed yet. {self.opening.trouble}")
        else:
            try_out(self._shell, self.bench.document.as_read())

    def ask(self) -> None:
        """Set the solver to work."""
        self.bench.cancel()
        if self.bench.wall.spawn:
            self.say("The solver climbs from start holds, and this wall begins on foot.")
        elif route.lack(self.bench.wall) or (self.opening and not self.opening.frame):
            self.say(f"The solver cannot try it yet. {self.problem}")
        else:
            self.dismiss()
            self.bench.select(None)
            verdict = Verdict(self.bench.document.as_read(), self._shell.settings)
            self.report = Report(verdict, self._watch, self.dismiss)

    def dismiss(self) -> None:
        if self.report:
            self.report.verdict.cancel()
            self.report = None

    def close(self) -> None:
        self.dismiss()
        self.picture.close()

    def follow(self, seconds: float) -> None:
        self.picture.follow(self.bench.wall)
        if not self.bench.dragging:
            self.opening = self._start.follow(self.bench.wall)
        if self.report:
            self.report.verdict.follow(seconds)
        self._said_for -= min(seconds, 1.0)
        self.said = self.said if self._said_for > 0 else ""

    def draw(self, clicks: Mapping[str, Callable[[], None]]) -> None:
        controls, bench, sketch = self._controls, self.bench, self._controls.sketch
        hovered, pointer = controls.hovered, self.pointer
        controls.regions = []
        self.picture.draw(pointer.view, sketch.pixels, self._shell.quality, self._ghost())
        self._draw_marks(Marks(sketch, pointer.view, bench.wall), None if hovered else pointer)
        sketch.flush()
        top, right = sketch.height - bars.HEIGHT - GAP, sketch.width - GAP - CARD_WIDTH
        bars.commands(controls, bench.document, clicks, ready=not self.problem)
        toolbox.draw(controls, bench, GAP, top, self._wanted_tool())
        below = Inspector(controls, bench).draw(right, top, CARD_WIDTH) - 2 * GAP
        if self.report and below > LEAST_REPORT:
            self.report.draw(controls, bench, Box(right, GAP, CARD_WIDTH, below))
        left = toolbox.WIDTH + 2 * GAP
        hint = (hovered and hovered.tip) or f"{tools.HINTS[bench.tool]} {VIEW_HINT}"
        bars.advice(controls, Box(left, GAP, right - GAP - left, 0), *self._headline(), hint)

    def _headline(self) -> tuple[str, Colour]:
        if self.said:
            return self.said, WHITE
        if trouble := self.bench.document.warning or self.problem:
            return trouble, WARNING
        spell = self._controls.layout.spell
        if self.bench.wall.spawn:
            return spell("Ready. Press {T} to try it."), GOOD
        return spell("Ready. Press {T} to climb it, or {G} to ask whether it goes."), GOOD

    def _wanted_tool(self) -> str:
        lack = route.lack(self.bench.wall)
        return next((tool for tool in tools.HINTS if f"Choose {tool.capitalize()}" in lack), "")

    def _ghost(self) -> tuple[Wall, Frame] | None:
        """The climber after the move that is pointed at, or where it got stuck, or on the start."""
        if self.report and (solution := self.report.verdict.solution):
            wall, lit = self.report.verdict.wall, self.report.lit
            if lit is not None:
                later = (frame for frame in solution.frames if frame.t > solution.moves[lit].t)
                return wall, next(later, solution.frames[-1])
            if not solution.solved and self.report.verdict.is_about(self.bench.wall):
                return wall, solution.frames[-1]
        opening = self.opening
        return (opening.wall, opening.frame) if opening and opening.frame else None

    def _draw_marks(self, marks: Marks, pointer: Pointer | None) -> None:
        bench, selected, handle = self.bench, self.bench.selected, None
        if self.report and (solution := self.report.verdict.solution):
            if self.report.verdict.is_about(bench.wall):
                marks.moves(solution.moves, self.report.lit)
            if not solution.solved:
                tips = solution.frames[-1].tips[list(HANDS)]
                marks.stuck(tips[np.argmax(tips[:, 2])])
        marks.route()
        if pointer and not bench.dragging and not (handle := bench.handle_at(pointer)):
            self._draw_prospect(marks, pointer)
        if selected:
            if bench.dragging and selected.kind == "hold":
                marks.reach(bench.wall.holds[selected.id])
            marks.part(selected, WARNING)
            marks.handles(drags.handles(bench.wall, selected, self.view), handle)

    def _draw_prospect(self, marks: Marks, pointer: Pointer) -> None:
        """What a click would take or make."""
        tool, finder = self.bench.tool, self.bench.finder
        part, building = finder.part(pointer), tool in ("panel", "block")
        if part and not building and (tool == "select" or not part.is_solid):
            marks.part(part, WHITE)
            if part.kind == "hold" and part != self.bench.selected:
                marks.name(self.bench.wall.holds[part.id])
        elif (building or tool in HOLD_KINDS) and (surface := finder.surface(pointer)):
            with suppress(InputError):
                marks.coming(thing := tools.new_thing(tool, "", surface, pointer))
                if isinstance(thing, Hold) and thing.is_handhold:
                    marks.reach(thing)

    def _watch(self) -> None:
        if self.report and (solution := self.report.verdict.solution):
            wall = self.report.verdict.wall
            try_out(self._shell, wall, parse_script(solution.script, wall))
