"""Opens a replay in a window. Importing this touches no GL."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from climber.app.replay.playhead import Playhead
from climber.app.window.display import open_game_window
from climber.sim.replay.reader import Replay

if TYPE_CHECKING:
    from climber.app.replay.viewer import ReplayViewer


@contextmanager
def open_viewer(
    replay: Replay, take: int = 0, tick: int = 0, speed: float = 1.0
) -> Iterator["ReplayViewer"]:
    """Raises ``NoDisplayError`` if no window can be opened."""
    window = open_game_window()
    try:
        from climber.app.replay.viewer import ReplayViewer

        last_ticks = [len(each.frames) - 1 for each in replay.takes]
        yield ReplayViewer(window, replay, Playhead(last_ticks, take, tick, speed))
    finally:
        window.close()
