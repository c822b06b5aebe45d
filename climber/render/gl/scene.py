"""Draws the scenery and the climber with OpenGL, in one call for each part."""

import itertools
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
from climber.render.gl.shadows import Carried, ShadowMap, sun_rows
from climber.render.lighting import HAZE
from climber.render.moment import Moment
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
    panel: int | None


class SceneRenderer:
    """One wall's scenery on the graphics card. Edges are smoothed unless the driver is slow."""

    def __init__(self, scenery: Scenery, *, smooth: bool | None = None) -> None:
        self._smooth = not is_software() if smooth is None else smooth
        self._surfaces: list[Surface] = []  # multisampled, then resolved
        self._sun_rows = sun_rows(scenery.sun)
        self._programs: dict[tuple[str, ...], Program] = {}
        self._textures: dict[str, int] = {}
        self._body = self._prepare(Part(figure()), posed=True)
        self._calls = [self._body, *map(self._prepare, scenery.parts)]
        self._air: _Call | None = None
        still, self._carried = [], []
        for call, part in zip(self._calls[1:], scenery.parts, strict=True):
            if part.panel is not None:
                ends = zip(part.mesh.positions.min(0), part.mesh.positions.max(0), strict=True)
                self._carried.append(
                    (call.model, part.panel, np.array([*itertools.product(*ends)]))
                )
            elif part.near:
                still.append(call.model)
        self._shadows = ShadowMap(scenery.sun, still)

    def _prepare(self, part: Part, *, posed: bool = False) -> _Call:
        shows_reach = part.near and part.texture is not None
        wanted = {
            "POSED": posed or part.panel is not None,  # a moving panel is a skeleton of one bone
            "SHADED": part.shaded,
            "TEXTURED": part.texture,
            "SHOWS_REACH": shows_reach,
        }
        program = self._program(tuple(name for name, on in wanted.items() if on))
        if part.texture and part.texture not in self._textures:
            quick = gl.GL_LINEAR_MIPMAP_NEAREST if part.near else gl.GL_NEAREST_MIPMAP_NEAREST
            smaller = gl.GL_LINEAR_MIPMAP_LINEAR if self._smooth else quick
            self._textures[part.texture] = upload_texture(texture(part.texture), smaller)
        tint = self._textures[part.texture] if part.texture else 0
        return _Call(Model(part.mesh), program, tint, shows_reach, part.panel)

    def _program(self, defines: tuple[str, ...]) -> Program:
        if defines not in self._programs:
            self._programs[defines] = program = Program(
                shaders.SCENE_VERTEX, shaders.SCENE_FRAGMENT, (*shaders.CONSTANTS, *defines)
            )
            program.use()
            program.set_rows("sun", self._sun_rows)
            program.set_unit("shadows", 1)
        return self._programs[defines]

    def draw(
        self,
        view: View,
        moment: Moment,
        pixels: tuple[int, int],
        reach: Reach | None = None,
        target: int = 0,
        finish: Callable[[], None] | None = None,
    ) -> None:
        """Fill a framebuffer of this many pixels, and leave it bound. The window's is 0.

        ``finish`` may draw more while the scene's depths are still there to hide it.
        """
        gl.glDisable(gl.GL_BLEND)
        if moment.air and self._air:
            self._air.model.reshape(moment.air)
        elif moment.air:
            self._air = self._prepare(Part(moment.air, shaded=False))
            self._calls.append(self._air)
        carried = [Carried(model, moment.panels[at], box) for model, at, box in self._carried]
        self._shadows.update(self._body.model, moment.bones, carried)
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
                call.program.set_rows("bones", moment.bones)
            elif call.panel is not None:
                call.program.set_rows("bones", moment.panels[call.panel])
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
        for program in self._programs.values():
            program.close()
        delete(gl.glDeleteTextures, *self._textures.values())
