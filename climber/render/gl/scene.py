"""Draws the scenery and the climber with OpenGL, in seven calls."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from climber.render.camera import View
from climber.render.figure import figure
from climber.render.gl import shaders
from climber.render.gl.objects import (
    Model,
    Program,
    Surface,
    copy_pixels,
    delete,
    gl,
    is_software,
    upload_texture,
)
from climber.render.gl.shadows import ShadowMap
from climber.render.lighting import HAZE
from climber.render.palette import Colour
from climber.render.scenery import Part, Scenery
from climber.render.textures import texture
from climber.terms import Array

SAMPLES = 4  # for each pixel, where edges are smoothed


class Reach(NamedTuple):
    """A sphere to show where it cuts the wall."""

    centre: Array
    radius: float
    colour: Colour


class _Call(NamedTuple):
    model: Model
    program: Program
    texture: int
    shows_reach: bool


class SceneRenderer:
    """One wall's scenery on the graphics card. Edges are smoothed unless the driver is slow."""

    def __init__(self, scenery: Scenery, *, smooth: bool | None = None) -> None:
        self._smooth = not is_software() if smooth is None else smooth
        self._surfaces: list[Surface] = []  # multisampled, then resolved
        self._body = self._prepare(Part(figure()), "POSED")
        self._calls = [self._body, *map(self._prepare, scenery.parts)]
        casters = zip(self._calls[1:], scenery.parts, strict=True)
        self._shadows = ShadowMap(scenery.sun, [call.model for call, part in casters if part.near])
        for call in self._calls:
            call.program.use()
            call.program.set_rows("sun", self._shadows.uniform)
            call.program.set_unit("shadows", 1)

    def _prepare(self, part: Part, *defines: str) -> _Call:
        shows_reach = part.near and part.texture is not None
        wanted = {"SHADED": part.shaded, "TEXTURED": part.texture, "SHOWS_REACH": shows_reach}
        program = Program(
            shaders.SCENE_VERTEX,
            shaders.SCENE_FRAGMENT,
            (*shaders.CONSTANTS, *defines, *(name for name, on in wanted.items() if on)),
        )
        quick = gl.GL_LINEAR_MIPMAP_NEAREST if part.near else gl.GL_NEAREST_MIPMAP_NEAREST
        smaller = gl.GL_LINEAR_MIPMAP_LINEAR if self._smooth else quick
        tint = upload_texture(texture(part.texture), smaller) if part.texture else 0
        return _Call(Model(part.mesh), program, tint, shows_reach)

    def draw(
        self,
        view: View,
        bones: Array,
        pixels: tuple[int, int],
        reach: Reach | None = None,
        target: int = 0,
        finish: Callable[[], None] | None = None,
    ) -> None:
        """Fill a framebuffer of this many pixels, and leave it bound. The window's is 0.

        ``finish`` may draw more while the scene's depths are still there to hide it.
        """
        gl.glDisable(gl.GL_BLEND)
        self._shadows.update(self._body.model, bones)
        canvas = self._multisampled(pixels) if self._smooth else target
        gl.glBindFramebuffer(gl.GL_FRAMEBUFFER, canvas)
        gl.glViewport(0, 0, *pixels)
        gl.glCullFace(gl.GL_BACK)
        gl.glClearColor(*HAZE, 1.0)
        gl.glClear(gl.GL_COLOR_BUFFER_BIT | gl.GL_DEPTH_BUFFER_BIT)
        gl.glActiveTexture(gl.GL_TEXTURE1)
        gl.glBindTexture(gl.GL_TEXTURE_2D, self._shadows.texture)
        gl.glActiveTexture(gl.GL_TEXTURE0)
        seen_from = np.array([*view.matrix, (*view.eye, 1.0)], dtype=np.float32)
        sphere = (*reach.centre, reach.radius, *reach.colour, 1.0) if reach else (0.0,) * 8
        for call in self._calls:
            call.program.use()
            call.program.set_rows("view", seen_from)
            if call is self._body:
                call.program.set_rows("bones", bones)
            if call.shows_reach:
                call.program.set_rows("reach", sphere)
            gl.glBindTexture(gl.GL_TEXTURE_2D, call.texture)
            call.model.draw()
        if finish:
            finish()
        if canvas != target:
            # Some drivers resolve samples only into the same format, which a window's may not be.
            resolved = self._surfaces[1].name
            copy_pixels(canvas, resolved, (0, 0, *pixels), gl.GL_COLOR_BUFFER_BIT)
            copy_pixels(resolved, target, (0, 0, *pixels), gl.GL_COLOR_BUFFER_BIT)

    def _multisampled(self, pixels: tuple[int, int]) -> int:
        if not self._surfaces or self._surfaces[0].size != pixels:
            for surface in self._surfaces:
                surface.close()
            self._surfaces = [Surface(*pixels, SAMPLES), Surface(*pixels)]
        return self._surfaces[0].name

    def close(self) -> None:
        """Free everything on the graphics card."""
        self._shadows.close()
        for surface in self._surfaces:
            surface.close()
        for call in self._calls:
            call.model.close()
            call.program.close()
            delete(gl.glDeleteTextures, call.texture)
