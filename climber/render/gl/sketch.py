"""Flat shapes and text over the scene, in one draw call each.

Every shape is a rounded rectangle, filled or outlined, so a line and a disc are shapes too.
"""

import math
import struct
from collections.abc import Callable, Hashable, Mapping
from functools import lru_cache

from climber.render.gl.objects import Program, generate, gl, set_filter, set_vertex_layout
from climber.render.materials.palette import WHITE, Colour
from climber.render.text.glyph_atlas import GlyphAtlas

SMALL, NORMAL, LARGE, HUGE = 14, 17, 26, 60
SCALE_STEPS = 16  # for each doubling; the glyph atlas is remade whenever the scale changes
REMEMBERED_TEXTS = 512

# Centre and half size; direction, corner radius and outline; colour; a letter's place on the
# sheet and whether it is one, and depth.
_SHAPE = struct.Struct("16f")
_pack = _SHAPE.pack

_VERTEX = """
layout(location = 0) in vec4 box;
layout(location = 1) in vec4 style;
layout(location = 2) in vec4 colour;
layout(location = 3) in vec4 letter;
uniform vec4 screen;  // pixels across the screen, and across the lettering sheet
out vec2 local, sheet_place;
flat out vec4 form, paint;

void main() {
    bool lettered = letter.z > 0.0;
    local = (2.0 * vec2(gl_VertexID & 1, gl_VertexID >> 1) - 1.0) * (box.zw + float(!lettered));
    vec2 pixel = box.xy + local.x * style.xy + local.y * vec2(-style.y, style.x);
    gl_Position = vec4(2.0 * pixel / screen.xy - 1.0, letter.w, 1);
    sheet_place = (letter.xy + box.zw + vec2(local.x, -local.y)) / screen.zw;
    form = vec4(box.zw, style.zw);
    paint = colour;
}
"""

_FRAGMENT = """
in vec2 local, sheet_place;
flat in vec4 form, paint;
uniform sampler2D sheet;
out vec4 pixel;

void main() {
#ifdef LETTERS
    float cover = texture(sheet, sheet_place).r;
#else
    vec2 past = abs(local) - form.xy + form.z;
    float outside = length(max(past, 0.0)) + min(max(past.x, past.y), 0.0) - form.z;
    float cover = clamp(0.5 - max(outside, -outside - form.w), 0.0, 1.0);
#endif
    pixel = vec4(paint.rgb, paint.a * cover);
}
"""

_FILLED = 1e6  # an outline thicker than any shape


class Sketch:
    """A batch of 2D shapes and text, in units from the bottom left. Text is drawn on top."""

    def __init__(self) -> None:
        self._programs = Program(_VERTEX, _FRAGMENT), Program(_VERTEX, _FRAGMENT, ["LETTERS"])
        self._array = generate(gl.glGenVertexArrays)
        self._buffer = generate(gl.glGenBuffers)
        gl.glBindVertexArray(self._array)
        gl.glBindBuffer(gl.GL_ARRAY_BUFFER, self._buffer)
        set_vertex_layout((4, 4, 4, 4), instanced=True)
        self._shapes: list[bytes] = []
        self._letters: list[bytes] = []
        self._laid_out = lru_cache(REMEMBERED_TEXTS)(self._lay_out)
        self.text_width = lru_cache(REMEMBERED_TEXTS)(self._text_width)
        self._made = lru_cache(REMEMBERED_TEXTS)(self._make)
        self.pixels = (1, 1)
        self._scale = 0.0
        self._sheet = generate(gl.glGenTextures)
        set_filter(self._sheet, gl.GL_NEAREST)
        self._atlas = GlyphAtlas(1.0)
        self.width = self.height = 0.0
        self._swaps: list[tuple[bytes, bytes]] = []

    def recolour(self, swaps: Mapping[Colour, Colour]) -> None:
        """From now on, draw some colours as others."""
        self._swaps = [(struct.pack("3f", *a), struct.pack("3f", *b)) for a, b in swaps.items()]

    def begin(self, pixels: tuple[int, int], scale: float) -> None:
        """Start a picture of this many pixels, with about ``scale`` of them to a unit."""
        scale = 2 ** (math.floor(math.log2(scale) * SCALE_STEPS) / SCALE_STEPS)
        if scale != self._scale or self._atlas.full:
            self._scale = scale
            self._atlas = GlyphAtlas(scale)
            self._laid_out.cache_clear()
            self.text_width.cache_clear()
            self._made.cache_clear()
        self.pixels = pixels
        self.width, self.height = pixels[0] / scale, pixels[1] / scale

    def draw_cached(self, draw: Callable[..., None], *arguments: Hashable) -> None:
        """Call ``draw(*arguments)``, which only adds to this batch, or reuse its cached output."""
        shapes, letters = self._made(draw, self.pixels, *arguments)
        self._shapes.append(shapes)
        self._letters.append(letters)

    def _make(
        self, draw: Callable[..., None], _: object, *arguments: object
    ) -> tuple[bytes, bytes]:
        outer = self._shapes, self._letters
        self._shapes, self._letters = [], []
        draw(*arguments)
        made = b"".join(self._shapes), b"".join(self._letters)
        self._shapes, self._letters = outer
        return made

    def box(
        self,
        x: float,
        y: float,
        width: float,
        height: float,
        colour: Colour,
        alpha: float = 1.0,
        radius: float = 0.0,
    ) -> None:
        """A rectangle from its bottom left corner."""
        if width > 0:
            k = self._scale
            place = (x + width / 2) * k, (y + height / 2) * k, width * k / 2, height * k / 2
            rounding = min(radius, width / 2) * k
            self._shapes.append(_pack(*place, 1, 0, rounding, _FILLED, *colour, alpha, 0, 0, 0, 0))

    def circle(
        self,
        x: float,
        y: float,
        radius: float,
        colour: Colour,
        alpha: float = 1.0,
        outline: float = _FILLED,
        depth: float = 0.0,
    ) -> None:
        """A disc, or a ring with an outline this thick. ``depth`` is in clip space."""
        k = self._scale
        r = radius * k
        form = x * k, y * k, r, r, 1, 0, r, outline * k
        self._shapes.append(_pack(*form, *colour, alpha, 0, 0, 0, depth))

    def line(
        self,
        start: tuple[float, float],
        end: tuple[float, float],
        thickness: float,
        colour: Colour,
        alpha: float = 1.0,
    ) -> None:
        """A line with round ends."""
        k = self._scale / 2
        x, y = start
        across, up = end[0] - x, end[1] - y
        angle = math.atan2(up, across)
        r = thickness * k
        place = (x + end[0]) * k, (y + end[1]) * k, math.hypot(across, up) * k + r, r
        style = math.cos(angle), math.sin(angle), r, _FILLED
        self._shapes.append(_pack(*place, *style, *colour, alpha, 0, 0, 0, 0))

    def text(
        self,
        text: str,
        x: float,
        y: float,
        size: int = NORMAL,
        colour: Colour = WHITE,
        align: float = 0.0,
    ) -> None:
        """Text on the baseline ``y``. It starts at ``x`` if ``align`` is 0, and ends there if 1."""
        self._letters.append(self._laid_out(text, x, y, size, colour, align))

    def clear(self, colour: Colour) -> None:
        """Paint the whole picture at once."""
        gl.glClearColor(*colour, 1.0)
        gl.glClear(gl.GL_COLOR_BUFFER_BIT)

    def set_viewport(self, x: float, y: float, width: float, height: float) -> None:
        """Make a rectangle the viewport, for something else to draw in until the next flush."""
        gl.glViewport(*(round(length * self._scale) for length in (x, y, width, height)))

    def flush(self, *, in_scene: bool = False) -> None:
        """Draw and empty the batch: over everything, or depth-tested if ``in_scene``."""
        if not self._shapes and not self._letters:
            return
        if not in_scene:  # the scene's viewport may be smaller than the window
            gl.glViewport(0, 0, *self.pixels)
        (gl.glEnable if in_scene else gl.glDisable)(gl.GL_DEPTH_TEST)
        gl.glDepthMask(False)
        gl.glDisable(gl.GL_CULL_FACE)
        gl.glEnable(gl.GL_BLEND)
        gl.glBlendFuncSeparate(gl.GL_SRC_ALPHA, gl.GL_ONE_MINUS_SRC_ALPHA, gl.GL_ZERO, gl.GL_ONE)
        self._bind_sheet()
        gl.glBindVertexArray(self._array)
        gl.glBindBuffer(gl.GL_ARRAY_BUFFER, self._buffer)
        for program, pieces in zip(self._programs, (self._shapes, self._letters), strict=True):
            if data := b"".join(pieces):
                for swap in self._swaps:
                    data = data.replace(*swap)
                program.use()
                program.set_rows("screen", (*self.pixels, *self._atlas.sheet.size))
                gl.glBufferData(gl.GL_ARRAY_BUFFER, len(data), data, gl.GL_STREAM_DRAW)
                gl.glDrawArraysInstanced(gl.GL_TRIANGLE_STRIP, 0, 4, len(data) // _SHAPE.size)
            pieces.clear()
        gl.glDepthMask(True)

    def _bind_sheet(self) -> None:
        gl.glBindTexture(gl.GL_TEXTURE_2D, self._sheet)
        if self._atlas.changed:
            self._atlas.changed = False
            sheet = self._atlas.sheet
            pixels = gl.GL_RED, gl.GL_UNSIGNED_BYTE, sheet.tobytes()
            gl.glTexImage2D(gl.GL_TEXTURE_2D, 0, gl.GL_R8, *sheet.size, 0, *pixels)

    def _text_width(self, text: str, size: int) -> float:
        return self._atlas.width(text, size) / self._scale

    def _lay_out(
        self, text: str, x: float, y: float, size: int, colour: Colour, align: float
    ) -> bytes:
        pen = float(round((x - align * self.text_width(text, size)) * self._scale))
        baseline = round(y * self._scale)
        pieces = []
        for column, row, width, height, right, top, advance in self._atlas.glyphs(text, size):
            if width and height:
                x, y = round(pen) + right + width / 2, baseline + top - height / 2
                place = x, y, width / 2, height / 2
                pieces.append(_pack(*place, 1, 0, 0, 0, *colour, 1, column, row, 1, 0))
            pen += advance
        return b"".join(pieces)
