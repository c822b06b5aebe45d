"""Reads and draws the thumbnails and descriptions of walls, on other threads, for the menus."""

from collections import OrderedDict
from collections.abc import Sequence
from concurrent.futures import Future
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from climber.app.background import in_background
from climber.app.climber_choice import is_own_wall
from climber.app.entries import WallEntry
from climber.app.saves.best_take import top_seconds
from climber.app.saves.progress import climb_key
from climber.app.ui.layout import Box
from climber.app.ui.scores import time_text
from climber.base.errors import InputError
from climber.render.export.thumbnail_limits import is_quick_to_draw
from climber.render.gl.objects import delete, gl, upload_texture
from climber.render.gl.picture import PictureRenderer
from climber.render.gl.sketch import SMALL, Sketch
from climber.render.materials.palette import INK, MUTED
from climber.wall.model import Wall

SIZE = (480, 320)  # pixels
KEPT = 96
LONGEST_NAME = 200  # characters of a friend's wall


class WallFacts(NamedTuple):
    """What a menu needs to know of an entry, which takes reading its file."""

    key: str = ""
    description: str = ""
    fault: str = ""  # why it cannot be climbed
    is_own: bool = False  # the player's own body may climb it
    slow: bool = False  # it has rock, which takes seconds to make
    pictured: bool = True  # not if it is a friend's wall that would take long to draw
    wall: Wall | None = None  # a friend's, until it is drawn, so that the replay is read once


class Previews:
    """Caches facts and thumbnails. It draws one at a time, and only for entries in sight."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self.facts: dict[WallEntry, WallFacts] = {}
        self._textures: OrderedDict[WallEntry, int] = OrderedDict()
        self._reading: Future[dict[WallEntry, WallFacts]] | None = None
        self._drawing: tuple[WallEntry, Future[NDArray[np.uint8]]] | None = None
        self._renderer = PictureRenderer()

    def want(self, entries: Sequence[WallEntry]) -> None:
        """Call it every frame: collect what is ready, and start work on these entries."""
        if self._reading and self._reading.done():
            self.facts |= self._reading.result()
            self._reading = None
        if self._drawing and self._drawing[1].done():
            entry, drawn = self._drawing
            self._drawing = None
            try:
                self._textures[entry] = upload_texture(drawn.result(), gl.GL_LINEAR_MIPMAP_LINEAR)
            except InputError as error:
                self.facts[entry] = WallFacts(fault=str(error))
            if len(self._textures) > KEPT:
                delete(gl.glDeleteTextures, self._textures.popitem(last=False)[1])
        if not self._reading and (unread := [e for e in entries if e not in self.facts]):
            self._reading = in_background(lambda: {each: facts_of(each) for each in unread})
        climbable = [e for e in entries if e in self.facts and not self.facts[e].fault]
        undrawn = [e for e in climbable if self.facts[e].pictured and e not in self._textures]
        if not self._drawing and undrawn:
            first = min(undrawn, key=lambda each: self.facts[each].slow)
            wall = self.facts[first].wall
            self.facts[first] = self.facts[first]._replace(wall=None)
            self._drawing = first, in_background(lambda: picture_of(first, wall, self._folder))

    def draw(self, sketch: Sketch, entry: WallEntry, box: Box) -> None:
        """Draw an entry's thumbnail or a placeholder, over all that has been sketched so far."""
        if not (texture := self._textures.get(entry)):
            sketch.box(*box, INK, 0.5, 4)
            if not (facts := self.facts.get(entry, WallFacts())).fault:
                words = "Drawing..." if facts.pictured else "Too large to picture"
                sketch.text(words, *box.middle, SMALL, MUTED, 0.5)
            return
        self._renderer.draw(sketch, texture, box)

    def close(self) -> None:
        delete(gl.glDeleteTextures, *self._textures.values())
        self._renderer.close()


def picture_of(entry: WallEntry, wall: Wall | None, folder: Path | None) -> NDArray[np.uint8]:
    from climber.render.export.thumbnail import thumbnail

    return np.asarray(thumbnail(wall or entry.open()[0], SIZE, folder))


def facts_of(entry: WallEntry) -> WallFacts:
    try:
        wall, take = (entry.read(with_rock=False), None) if entry.path else entry.open()
    except InputError as error:
        return WallFacts(fault=str(error))
    if take is None:
        key = climb_key(wall)
        is_own = is_own_wall(entry, wall, key)
        slow = bool(wall.mountain) or "meshes" in wall.text
        return WallFacts(key, wall.description, is_own=is_own, slow=slow)
    seconds = top_seconds(take)
    run = f"in {time_text(seconds)}" if seconds else "not to the top"
    description = f"{wall.name[:LONGEST_NAME]}, {run}."
    if not is_quick_to_draw(wall):
        return WallFacts(climb_key(wall), description, pictured=False)
    return WallFacts(climb_key(wall), description, wall=wall)
