"""A test climb of the wall that is being edited."""

from pyglet.window import key

from climber.app.entries import WallEntry
from climber.app.play.playlist import Playlist
from climber.app.play.scene import PlayScene
from climber.app.play.session import PlaySession
from climber.app.shell import Shell
from climber.sim.scripts.script import Script
from climber.wall.model import Wall


class TryOutScene(PlayScene):
    """The player climbs, or watches a script climb. Nothing is saved.

    A tap of T goes back to the editor. Held while a limb is aimed, T still hooks a toe.
    """

    from_editor = True

    def __init__(self, shell: Shell, wall: Wall, script: Script | None = None) -> None:
        super().__init__(shell, Playlist([WallEntry(wall.name, given=wall)]), lambda _: None)
        self._script = script
        self._tapping = False  # T is down, and nothing else has been pressed since

    def _restart(self, session: PlaySession) -> None:
        super()._restart(session)
        if self._script:
            session.attempt.play_script(self._script)
        session.messages.notify(self.shell.window.layout.spell("{T} goes back to the editor."))

    def on_key_press(self, symbol: int, modifiers: int) -> None:
        aiming = self.session and self.session.commands.climbing.aiming
        self._tapping = symbol == key.T and not aiming
        super().on_key_press(symbol, modifiers)

    def on_key_release(self, symbol: int, modifiers: int) -> None:
        super().on_key_release(symbol, modifiers)
        if self._tapping and symbol == key.T:
            self.leave()

    def on_mouse_press(self, x: float, y: float, button: int, modifiers: int) -> None:
        self._tapping = False
        super().on_mouse_press(x, y, button, modifiers)

    def on_pad_press(self, button: str) -> None:
        self._tapping = False
        super().on_pad_press(button)
