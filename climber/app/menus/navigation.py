"""The ways from one scene to another. Each imports where it leads, so that start-up need not."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from climber.app.entries import Entry
    from climber.app.play.scene import Play
    from climber.app.scene import Scene
    from climber.app.shell import Shell


def title(shell: "Shell") -> "Scene":
    from climber.app.menus.title import Title

    return Title(shell)


def picker(shell: "Shell", shelf: str = "Levels") -> None:
    from climber.app.menus.picker import Picker

    shell.push(Picker(shell, shelf))


def play(
    shell: "Shell", entries: Sequence["Entry"], entry: "Entry", *, practice: bool = False
) -> None:
    """Climb one of some entries, with the others to step on to, or else the levels."""
    from climber.app.entries import levels
    from climber.app.play.playlist import Rota
    from climber.app.play.scene import Play

    if len(entries) == 1:
        entries = [entry, *(level for level in levels() if level.path != entry.path)]
    shell.push(Play(shell, Rota(entries, entries.index(entry)), practice=practice))


def dropped(shell: "Shell", path: Path) -> None:
    """Climb a wall file that was dropped on the window, or race a replay."""
    from climber.app.entries import Entry
    from climber.app.menus.page import Page
    from climber.app.play.scene import Play

    if not all(isinstance(scene, Page | Play) for scene in shell.scenes):
        return  # the editor is open, and must not be closed behind its user's back
    is_wall = path.suffix.lower() == ".toml"
    entry = Entry(path.stem, path=path) if is_wall else Entry(path.stem, replay=path)
    play(shell, [entry], entry)


def leave(climb: "Play") -> None:
    """Go from a climb to the levels, or to the editor that it came from."""
    from climber.app.menus.picker import Picker

    shell = climb.shell
    climb.leave()
    if climb.keeps_records and (climb.tutor or not isinstance(shell.top, Picker)):
        shell.pop_to(None)
        shell.push(title(shell))
        picker(shell)


def settings(shell: "Shell") -> None:
    from climber.app.menus.settings import SettingsPage

    shell.push(SettingsPage(shell))


def keys(shell: "Shell") -> None:
    from climber.app.menus.keys import KeysPage

    shell.push(KeysPage(shell))


def edit(shell: "Shell", wall: Path | None = None) -> None:
    from climber.app.editor.scene import EditorScene

    shell.push(EditorScene(shell, wall))
