"""The screen on which four corners of a panel are dragged to their places in its photo."""

import math
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from climber.app.editor.cards import bars
from climber.app.editor.tools.controller import EditController
from climber.app.ui.layout import GAP, Box
from climber.app.ui.widget import Widget
from climber.app.ui.widget_layer import WidgetLayer
from climber.base.errors import InputError
from climber.base.terms import Array
from climber.editor import photos
from climber.editor.photo_images import homography, read_photo
from climber.render.gl.objects import delete, gl, upload_texture
from climber.render.gl.picture import PictureRenderer
from climber.render.gl.sketch import SMALL
from climber.render.materials.palette import GOOD, INK, WARNING, WHITE
from climber.wall.parts.panels import Photo

MARGIN = 76  # units round the picture, where a corner that it leaves out can go
KNOB = 14  # units of radius
FINE = 0.2  # of the mouse's movement, with Shift
GRID = 0.4  # m between lines: every second row of the usual T-nuts
MOST_LINES = 30  # each way
HEADLINE = "Drag each ring to that corner of the panel in the photo."
HINT = "The grid should follow the wall's rows of bolts. Shift moves a ring finely."


class PhotoMatch:
    """Shows one panel's photo flat, under its outline. Raises if the photo cannot be read."""

    def __init__(
        self,
        ui: WidgetLayer,
        controller: EditController,
        photo: Photo,
        show_message: Callable[[str], None],
    ) -> None:
        image = read_photo(photos.path_of(photo.file, controller.document.folder))
        self.file = photo.file
        self._ui = ui
        self._controller = controller
        self._panel = photo.panel.id
        self._show_message = show_message
        self._size = np.array(image.size)
        self._texture = upload_texture(np.asarray(image), gl.GL_LINEAR_MIPMAP_LINEAR)
        self._renderer = PictureRenderer()
        self._dragged: int | None = None
        self._place = np.zeros(2)  # of the dragged ring, on the screen
        self._mouse = np.zeros(2)

    @property
    def box(self) -> Box:
        """Where the picture is drawn."""
        sketch = self._ui.sketch
        room = np.array([sketch.width, sketch.height - bars.HEIGHT])
        size = self._size * ((room - 2 * MARGIN) / self._size).min()
        return Box(*((room - size) / 2).tolist(), *size.tolist())

    def draw(self, message: str) -> None:
        ui = self._ui
        sketch = ui.sketch
        sketch.clear(INK)
        self._renderer.draw(sketch, self._texture, self.box)
        if photo := self._photo():
            self._draw_panel(photo)
            self._draw_rings(photo)
            turn = partial(self._controller.change, "turn photo", partial(photos.turn, photo=photo))
            box = Box(sketch.width - 96 - GAP, GAP, 96, 32)
            ui.button(Widget("Done", box, self.finish, selected=True), GOOD)
            tip = "For a photo that lies on its side."
            ui.button(Widget("Turn", box._replace(x=GAP), turn, tip=tip))
        hint = (ui.hovered and ui.hovered.tip) or HINT
        room = Box(120, GAP, sketch.width - 240, 0)
        bars.draw_advice(ui, room, message or HEADLINE, WARNING if message else WHITE, hint)

    def press(self) -> None:
        if photo := self._photo():
            rings = self._on_screen(np.array(photo.in_photo))
            self._mouse = np.array(self._ui.mouse)
            nearest = int(np.linalg.norm(rings - self._mouse, axis=1).argmin())
            if math.dist(rings[nearest], self._mouse) < 2 * KNOB:
                self._dragged = nearest
                self._place = rings[nearest]

    def drag(self, *, fine: bool) -> None:
        if self._dragged is None or (photo := self._photo()) is None:
            return
        mouse = np.array(self._ui.mouse)
        sketch = self._ui.sketch
        moved = self._place + (mouse - self._mouse) * (FINE if fine else 1.0)
        self._place = moved.clip(KNOB, (sketch.width - KNOB, sketch.height - bars.HEIGHT - KNOB))
        self._mouse = mouse
        x, y, width, height = self.box
        to = (self._place - (x, y + height)) / (width, -height)
        try:
            wall = photos.move_point(self._controller.wall, photo, self._dragged, to)
            self._controller.document.preview(wall)
        except InputError as error:
            self._show_message(str(error))

    def release(self) -> None:
        if self._dragged is not None:
            self._dragged = None
            self._controller.change("match photo", lambda wall: wall)

    def finish(self) -> None:
        self.release()
        self._controller.matching = ""

    def close(self) -> None:
        delete(gl.glDeleteTextures, self._texture)
        self._renderer.close()

    def _photo(self) -> Photo | None:
        return photos.photo_on(self._controller.wall, self._panel)

    def _on_screen(self, shares: Array) -> Array:
        x, y, width, height = self.box
        return np.asarray(shares * (width, -height) + (x, y + height))

    def _draw_panel(self, photo: Photo) -> None:
        """Draw the panel's outline and a grid on it, in the photo's perspective."""
        matrix = homography(photo.on_panel, photo.in_photo)
        corners = photo.panel.corners
        edges = np.stack([corners, np.roll(corners, -1, axis=0)], 1)
        for lines, width, colour in ((_grid(edges), 1.0, WHITE), (edges, 2.0, WARNING)):
            for line in lines:
                seen = np.column_stack([line, np.ones(2)]) @ matrix.T
                if seen[:, 2].min() > 0:  # or it passes the photo's horizon
                    start, end = self._on_screen(seen[:, :2] / seen[:, 2:]).tolist()
                    self._ui.sketch.line(start, end, width, colour, 0.9 if width > 1 else 0.55)

    def _draw_rings(self, photo: Photo) -> None:
        sketch = self._ui.sketch
        rings = self._on_screen(np.array(photo.in_photo))
        offsets = photo.on_panel - np.mean(photo.on_panel, axis=0)
        for index, (x, y) in enumerate(rings.tolist()):
            sketch.circle(x, y, KNOB + 2, INK, 0.9, 6)
            sketch.circle(x, y, KNOB, WHITE if index == self._dragged else WARNING, 1.0, 2.5)
            right, up = offsets[index]
            name = f"{'top' if up > 0 else 'bottom'} {'right' if right > 0 else 'left'}"
            if photo.panel.distance_off(photo.on_panel[index]) > 0.01:
                name += ", off the panel"
            width = sketch.text_width(name, SMALL) + 12
            above = y + math.copysign(KNOB + 14, y - rings[:, 1].mean())
            sketch.box(x - width / 2, above - 9, width, 18, INK, 0.9, 5)
            sketch.text(name, x, above - 5, SMALL, WHITE, 0.5)


def _grid(edges: Array) -> Iterator[Array]:
    """The ends of each piece of a square grid that is inside an outline with these edges."""
    for axis in (0, 1):
        starts, ends = edges[:, 0], edges[:, 1]
        low, high = starts[:, axis].min(), starts[:, axis].max()
        step = GRID * math.ceil((high - low) / GRID / MOST_LINES)
        for place in np.arange(low + step, high - 1e-6, step):
            cut = (starts[:, axis] < place) != (ends[:, axis] < place)
            along = ends[cut] - starts[cut]
            points = starts[cut] + along * ((place - starts[cut, axis]) / along[:, axis])[:, None]
            yield from points[points[:, 1 - axis].argsort()].reshape(-1, 2, 2)
