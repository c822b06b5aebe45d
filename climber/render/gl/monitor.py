"""A window that shows a running program and takes no input. Importing this touches no GL."""

from typing import TYPE_CHECKING, Any

from climber.render.camera.camera import Camera
from climber.render.draw_state import DrawState
from climber.render.gl.context import NoGraphicsError, has_display, open_window
from climber.render.scenery.scenery import Scenery

if TYPE_CHECKING:
    from pyglet.window import BaseWindow

SIZE = (640, 640)


class Monitor:
    """The window. Making one raises ``NoGraphicsError`` if it cannot be opened."""

    def __init__(self, scenery: Scenery, caption: str) -> None:
        if not has_display():
            raise NoGraphicsError("there is no display for a window, as DISPLAY is not set")

        def create(config: Any) -> "BaseWindow":
            from pyglet.window import Window

            window: BaseWindow = Window(*SIZE, caption=caption, resizable=True, config=config)
            return window

        self._window = open_window(create)
        self._window.push_handlers(on_close=self._on_close)
        from climber.render.gl.scene import SceneRenderer

        self._scene = SceneRenderer(scenery)
        self.is_open = True

    def show(self, camera: Camera, state: DrawState) -> None:
        """Draw a state, or close the window if the user has asked to."""
        self._window.switch_to()
        self._window.dispatch_events()
        if self._window.has_exit:
            self.close()
            return
        width, height = (max(side, 1) for side in self._window.get_framebuffer_size())
        self._scene.draw(camera.view(width, height), state, (width, height))
        self._window.flip()

    def close(self) -> None:
        """Close the window. Closing twice is harmless."""
        if self.is_open:
            self.is_open = False
            self._window.switch_to()
            self._scene.close()
            self._window.close()

    def _on_close(self) -> bool:
        self._window.has_exit = True
        return True  # handled: the context must outlive the scene
