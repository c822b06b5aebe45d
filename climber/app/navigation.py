"""The ways from one scene to another. Each imports where it leads, so that start-up need not."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from climber.app.entries import WallEntry
    from climber.app.play.scene import PlayScene
    from climber.app.scene import Scene
    from climber.app.shell import Shell


def title(shell: "Shell") -> "Scene":
    from climber.app.menus.title import TitleMenu

    return TitleMenu(shell)


def picker(shell: "Shell", shelf: str = "Levels") -> None:
    from climber.app.menus.picker import LevelPicker

    shell.push(LevelPicker(shell, shelf))


def play(
    shell: "Shell", entries: Sequence["WallEntry"], entry: "WallEntry", *, practice: bool = False
) -> None:
    """Climb one of some entries, with the others to step on to, or else the levels."""
    from climber.app.entries import levels
    from climber.app.play.playlist import Playlist
    from climber.app.play.scene import PlayScene

    if len(entries) == 1:
        entries = [entry, *(level for level in levels() if level.path != entry.path)]
    shell.push(PlayScene(shell, Playlist(entries, entries.index(entry)), practice=practice))


def dropped(shell: "Shell", path: Path) -> None:
    """Climb a wall file that was dropped on the window, or race a replay."""
    from climber.app.entries import WallEntry
    from climber.app.menus.page import MenuPage
    from climber.app.play.scene import PlayScene

    if not all(isinstance(scene, MenuPage | PlayScene) for scene in shell.scenes):
        return  # the editor is open, and must not be closed behind its user's back
    is_wall = path.suffix.lower() == ".toml"
    entry = WallEntry(path.stem, path=path) if is_wall else WallEntry(path.stem, replay=path)
    play(shell, [entry], entry)


def leave(climb: "PlayScene") -> None:
    """Go from a climb to the levels, or to the editor that it came from."""
    from climber.app.menus.picker import LevelPicker

    shell = climb.shell
    climb.leave()
    if climb.keeps_records and (climb.tutor or not isinstance(shell.top, LevelPicker)):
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
