"""Starts the game. Importing this touches no GL."""

from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from climber.app.navigation import Navigation
from climber.app.window.display import open_game_window
from climber.sim.replay.recorder import Recorder
from climber.wall.model import Wall

if TYPE_CHECKING:
    from climber.app.shell import Shell


def play(
    wall: Wall | None,
    changes: Mapping[str, object],
    recorder: Recorder | None = None,
    quality: str = "auto",
    ghost: Path | None = None,
) -> None:
    """Play until the window is closed. Raises ``NoDisplayError`` if none can be opened."""
    with open_game(wall, changes, recorder, quality, ghost) as shell:
        shell.run()


@contextmanager
def open_game(
    wall: Wall | None,
    changes: Mapping[str, object],
    recorder: Recorder | None = None,
    quality: str = "auto",
    ghost: Path | None = None,
) -> Iterator["Shell"]:
    """Open the game on a wall, perhaps against a replay.

    With no wall it opens at the title or, on the first launch, in the tutorial.
    """
    with open_shell(changes, recorder, quality) as shell:
        if wall:
            Navigation(shell).play_from_command_line(wall, ghost)
        elif shell.saves.first_launch:
            shell.saves.record_launch()
            Navigation(shell).start_tutorial()
        yield shell


@contextmanager
def open_shell(
    changes: Mapping[str, object], recorder: Recorder | None = None, quality: str = "auto"
) -> Iterator["Shell"]:
    """Open a window with no scene in it yet. ``changes`` are the user's, to the settings."""
    with closing(open_game_window()) as window:
        from climber.app.shell import Shell

        shell = Shell(
            window,
            changes,
            recorder,
            quality,
            make_title=lambda shell: Navigation(shell).make_title(),
            open_dropped_file=lambda shell, path: Navigation(shell).open_dropped_file(path),
        )
        with closing(shell):
            yield shell
