"""Draws the edited wall as the game would, and rebuilds its scenery after each edit."""

from functools import partial
from pathlib import Path
from typing import NamedTuple

from climber.app.background import LatestResult
from climber.base.errors import InputError
from climber.base.terms import Array
from climber.editor.photo_images import straightened
from climber.render.camera.view import View
from climber.render.draw_state import DrawState, DrawStateBuilder, Ghost
from climber.render.gl.scene import SceneRenderer
from climber.render.quality import Quality
from climber.render.scenery.scenery import Scenery
from climber.sim.frame import Frame
from climber.wall.model import Wall

GHOST_OPACITY = 0.5  # so that the holds behind the climber can still be seen


class _Built(NamedTuple):
    scenery: Scenery
    warning: str


def _build(wall: Wall, folder: Path) -> _Built:
    textures = {}
    warning = ""
    for photo in wall.photos:
        try:
            textures[photo.panel.id] = straightened(photo, folder)
        except InputError as error:
            warning = str(error)
    return _Built(Scenery.of(wall, textures), warning)


class WallPicture:
    """Scenery is built on another thread, so on a large wall it may lag a little."""

    def __init__(self, folder: Path) -> None:
        """``folder`` is the one that the wall's photos are named from."""
        self._building = LatestResult(partial(_build, folder=folder))
        self._renderer: SceneRenderer | None = None
        self._posed: tuple[Frame, Array] | None = None

    @property
    def wall(self) -> Wall | None:
        """The version of the wall that is drawn. None until the first is built."""
        return self._building.done[0] if self._building.done else None

    @property
    def warning(self) -> str:
        """Why a photo is not shown, or ""."""
        return self._building.done[1].warning if self._building.done else ""

    def update(self, wall: Wall) -> None:
        if self._building.update(wall) and self._building.done:
            if self._renderer:
                self._renderer.show(self._building.done[1].scenery)
            else:
                self._renderer = SceneRenderer(self._building.done[1].scenery)

    def draw(
        self,
        view: View,
        pixels: tuple[int, int],
        quality: Quality,
        ghost: tuple[Wall, Frame] | None,
    ) -> None:
        """``ghost`` adds a see-through climber: a frame, and the wall that it was simulated on."""
        if self._renderer is None or self.wall is None:
            return
        state = DrawState.empty(self.wall, view.focus)
        if ghost:
            wall, frame = ghost
            if self._posed is None or self._posed[0] is not frame:
                self._posed = frame, DrawStateBuilder(wall).build(frame).bones
            state = state._replace(ghosts=(Ghost(self._posed[1], GHOST_OPACITY, frame.build),))
        self._renderer.quality = quality
        self._renderer.draw(view, state, pixels)

    def close(self) -> None:
        if self._renderer:
            self._renderer.close()
