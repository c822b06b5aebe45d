"""Which screen leads to which. Each is imported when it is first opened, to keep start-up short.

Importing this touches no GL.
"""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from climber.app.climber_choice import changed_body
from climber.base.errors import InputError
from climber.sim.settings import Settings

if TYPE_CHECKING:
    from climber.app.entries import WallEntry
    from climber.app.scene import Scene
    from climber.app.shell import Shell
    from climber.wall.model import Wall


class Navigation:
    """Opens the game's screens in a shell. The menus know it as a ``Navigator``."""

    def __init__(self, shell: "Shell") -> None:
        self._shell = shell

    def make_title(self) -> "Scene":
        from climber.app.menus.title import TitleMenu
        from climber.app.play.demo import DemoClimb

        return TitleMenu(self._shell, self, DemoClimb(self._shell))

    def open_picker(self, shelf: str = "Levels", query: str = "") -> None:
        from climber.app.menus.picker import LevelPicker

        self._shell.push(LevelPicker(self._shell, self, shelf, query))

    def open_wall(self, entry: "WallEntry") -> None:
        from climber.app.menus.level import LevelPage

        self._shell.push(LevelPage(self._shell, self, [entry], entry))

    def open_projects(self) -> None:
        from climber.app.menus.projects.hub import ProjectsPage

        self._shell.push(ProjectsPage(self._shell, self))

    def open_logbook(self) -> None:
        from climber.app.menus.projects.logbook import LogbookPage

        self._shell.push(LogbookPage(self._shell, self))

    def watch_beta(self, entry: "WallEntry") -> None:
        from climber.app.play.beta_page import BetaPage

        self._shell.push(BetaPage(self._shell, entry))

    def open_editor(
        self, wall: str | Path | None = None, encoding: str | None = None, force: bool = False
    ) -> None:
        from climber.app.editor.scene import EditorScene

        shell = self._shell
        try:
            own = shell.saves.own_body.used
            body = changed_body(own.body() if own else Settings().body, shell.body_changes)
        except InputError as error:
            shell.notify(f"Your body cannot be used: {error}")
            body = shell.first_settings.body
        shell.settings = replace(shell.settings, body=body)
        shell.push(EditorScene(shell, wall, encoding, force))

    def play(
        self,
        entries: Sequence["WallEntry"],
        entry: "WallEntry",
        *,
        practice: bool = False,
        look_first: bool = False,
    ) -> None:
        """Climb one entry. "Next wall" steps through the others or, with none, the levels."""
        from climber.app.entries import levels
        from climber.app.play.playlist import Playlist
        from climber.app.play.scene import PlayScene

        if len(entries) == 1:
            entries = [entry, *(level for level in levels() if level.path != entry.path)]
        playlist = Playlist(entries, entries.index(entry))
        self._shell.push(
            PlayScene(
                self._shell, playlist, self._after_climb, practice=practice, look_first=look_first
            )
        )

    def play_from_command_line(self, wall: "Wall", ghost: Path | None) -> None:
        """Climb a wall with the clock already running, perhaps against a replay."""
        from climber.app.play.playlist import Playlist
        from climber.app.play.scene import PlayScene

        playlist = Playlist.starting_with(wall, ghost)
        self._shell.push(PlayScene(self._shell, playlist, self._after_climb, direct=True))

    def start_tutorial(self) -> None:
        from climber.app.entries import lessons

        self.play(lessons(), lessons()[0])

    def open_dropped_file(self, path: Path) -> None:
        """Climb a wall file that was dropped on the window, race a replay or offer an import."""
        from climber.app.entries import WallEntry
        from climber.app.menus.page import MenuPage
        from climber.app.menus.projects.folder_list import EXPORT_SUFFIXES
        from climber.app.menus.projects.importing import ImportPage
        from climber.app.play.scene import PlayScene

        if not all(isinstance(scene, MenuPage | PlayScene) for scene in self._shell.scenes):
            return  # the editor is open, and must not be closed behind its user's back
        if path.suffix.lower() in EXPORT_SUFFIXES:
            self._shell.push(ImportPage(self._shell, self, path))
            return
        is_wall = path.suffix.lower() == ".toml"
        entry = WallEntry(path.stem, path=path) if is_wall else WallEntry(path.stem, replay=path)
        self.play([entry], entry)

    def _after_climb(self, was_lesson: bool) -> None:
        """Stay in the picker that the climb came from. After a lesson, or with none, open one."""
        from climber.app.menus.picker import LevelPicker

        shell = self._shell
        if was_lesson or not (shell.scenes and isinstance(shell.top, LevelPicker)):
            shell.pop_to(None)
            shell.push(self.make_title())
            self.open_picker()
