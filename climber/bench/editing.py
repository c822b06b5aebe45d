"""Times the real editor while a hold is dragged. Importing this touches no GL."""

import math
import time
from itertools import pairwise
from typing import TYPE_CHECKING

from climber.app.game import open_shell
from climber.bench.child import in_child
from climber.wall.catalog import load_wall
from climber.wall.parts.holds import Hold

if TYPE_CHECKING:
    from climber.app.editor.scene import EditorScene

SETTLING = 1.0  # s of dragging before the timing
RADIUS = 0.3  # m of the circle round which the hold goes
TURN = 0.25  # radians of that in each frame, so that the hold is always somewhere new


def measure_drag(wall: str, seconds: float = 3.0) -> list[float]:
    """The seconds from each frame to the next. Raises ``NoDisplayError``."""
    return list(in_child(_time_drag, wall, seconds))


class _Drag:
    """Moves the mouse after each frame, and closes the editor once enough have been timed."""

    def __init__(self, editor: "EditorScene", hold: Hold, seconds: float) -> None:
        self._editor = editor
        self._hold = hold
        self._seconds = seconds
        self.shown: list[float] = []  # the time of each frame

    def after_frame(self) -> None:
        editor, hold, shown = self._editor, self._hold, self.shown
        if (workspace := editor.workspace) is None or editor.loading or not workspace.start:
            return
        angle = TURN * len(shown)
        right, up = hold.at[0] + RADIUS * math.sin(angle), hold.at[1] + RADIUS * math.cos(angle)
        x, y, _ = workspace.view.pixel(hold.panel.point(right, up - RADIUS))
        editor.on_mouse_motion(x / editor.shell.units, y / editor.shell.units, 0, 0)
        controller = workspace.controller
        if shown:
            controller.drag(workspace.pointer, fine=True)
        else:
            controller.press(workspace.pointer)
        shown.append(time.perf_counter())
        if shown[-1] > shown[0] + SETTLING + self._seconds:
            if not controller.dragging:
                raise RuntimeError(f"hold {hold.id!r} was not being dragged")
            controller.cancel()
            editor.shell.window.on_close()


def _time_drag(wall: str, seconds: float) -> list[float]:
    holds = load_wall(wall).holds_in_order
    with open_shell({}) as shell:
        from climber.app.editor.scene import EditorScene

        shell.push(editor := EditorScene(shell, wall))
        drag = _Drag(editor, holds[len(holds) // 2], seconds)
        shell.run(drag.after_frame)
    return [b - a for a, b in pairwise(drag.shown) if b > drag.shown[0] + SETTLING]
