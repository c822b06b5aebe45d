"""Pictures drawn by OpenGL with nothing shown on a screen."""

from PIL import Image
from pyglet.window import BaseWindow

from climber.render.camera.view import View
from climber.render.draw_state import DrawState
from climber.render.gl.objects import Framebuffer, read_pixels
from climber.render.gl.scene import SceneRenderer
from climber.render.quality import QUALITIES
from climber.render.scenery.scenery import Scenery


class OffscreenRenderer:
    """Pictures of a climber in some scenery. It takes over a hidden window, for its context."""

    name = "OpenGL"

    def __init__(self, window: BaseWindow, scenery: Scenery) -> None:
        self._window = window
        self._scene = SceneRenderer(scenery, QUALITIES["high"], patient=True)
        self._framebuffers: dict[tuple[int, int], Framebuffer] = {}

    def picture(self, view: View, state: DrawState) -> Image.Image:
        """Draw a state from a view."""
        self._window.switch_to()
        size = view.width, view.height
        if size not in self._framebuffers:
            self._framebuffers[size] = Framebuffer(*size)
        self._scene.draw(view, state, size, target=self._framebuffers[size].name)
        return Image.fromarray(read_pixels(*size))

    def close(self) -> None:
        """Free the context and all that is in it."""
        self._window.switch_to()
        self._scene.close()
        for framebuffer in self._framebuffers.values():
            framebuffer.close()
        self._window.close()
