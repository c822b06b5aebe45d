"""Draws the scenery and the climber with OpenGL, in one call for each part."""

import math
from collections.abc import Callable, Mapping
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from climber.base.terms import SEGMENTS, Array
from climber.render.camera.view import View
from climber.render.characters.figure import figure
from climber.render.characters.sentry import sentry_mesh
from climber.render.draw_state import DrawState
from climber.render.gl import shaders
from climber.render.gl.gpu_part import GpuPart
from climber.render.gl.objects import (
    Framebuffer,
    GpuMesh,
    Program,
    copy_pixels,
    delete,
    gl,
    is_software,
    set_filter,
    stretch_pixels,
    upload_texture,
)
from climber.render.gl.pieces import GpuPieces
from climber.render.gl.shadows import Caster, ShadowMap
from climber.render.gl.transparent import GhostRenderer, TransparentRenderer, draw_faded
from climber.render.materials.palette import Colour
from climber.render.materials.textures import Pixels, texture
from climber.render.quality import QUALITIES, Quality
from climber.render.scenery.part import Part
from climber.render.scenery.scenery import Scenery

BODY_MARGIN = 0.3  # m that the skin may reach past the origin of any segment
SENTRY_BOUNDS = (np.array([0.0, 0.0, 0.9]), 1.05)  # m from its feet to its middle; and its radius
# For each ``Quality.filtering``: on the wall, and on what is only ever seen from afar.
FILTERS = (
    (gl.GL_NEAREST_MIPMAP_NEAREST, gl.GL_NEAREST_MIPMAP_NEAREST),
    (gl.GL_LINEAR_MIPMAP_NEAREST, gl.GL_NEAREST_MIPMAP_NEAREST),
    (gl.GL_LINEAR_MIPMAP_LINEAR, gl.GL_LINEAR_MIPMAP_LINEAR),
)


class ReachSphere(NamedTuple):
    """A limb's reach: a sphere, which is drawn where it cuts the wall."""

    centre: Array
    radius: float
    colour: Colour


def usual_quality() -> Quality:
    """The best quality that the driver is likely to keep up with."""
    return QUALITIES["medium" if is_software() else "high"]


class SceneRenderer:
    """One wall's scenery on the graphics card. ``quality`` may be changed at any time.

    One that is ``patient`` waits for all of a mountain that is in view, as a film must.
    """

    def __init__(
        self, scenery: Scenery, quality: Quality | None = None, *, patient: bool = False
    ) -> None:
        self._patient = patient
        self._pieces: GpuPieces | None = None
        self.quality = quality or usual_quality()
        self._framebuffers: dict[int, Framebuffer] = {}  # by their samples
        self._programs: dict[tuple[bool, ...], Program] = {}
        self._bodies: dict[tuple[str, bool], GpuPart] = {}  # by build, and whether it is roped
        self._sentry: GpuPart | None = None
        self._transparent: dict[str, TransparentRenderer] = {}
        self._ghost_renderer: GhostRenderer | None = None
        self._textures: dict[str, int] = {}
        self._photos: Mapping[str, Pixels] = {}  # those of the textures that came with the scenery
        self._parts: list[GpuPart] = []
        self._deformable: dict[str, GpuPart] = {}  # those that change shape
        self._shadows = ShadowMap()
        self.show(scenery)

    def show(self, scenery: Scenery) -> None:
        """Change to other scenery, keeping the programs, the textures and any unchanged part."""
        old = self._parts
        self._parts = [_take_same(old, part) or GpuPart(part) for part in scenery.parts]
        for gpu_part in (*old, *self._deformable.values()):
            gpu_part.close()
        if self._pieces:
            self._pieces.close()
        self._pieces = (
            GpuPieces(scenery.mountain, patient=self._patient) if scenery.mountain else None
        )
        self._hour = scenery.mountain and scenery.mountain.hour(0.0)
        self._deformable = {}
        self._roped = scenery.roped
        self._light = scenery.light
        self._upload_photos(scenery.photos)
        for part in scenery.parts:
            if part.texture and part.texture not in self._textures:
                self._textures[part.texture] = upload_texture(texture(part.texture), gl.GL_NEAREST)
        self._filtering: int | None = None
        self._shadows.show(scenery.sun, _casting(self._parts))

    def _follow_mountain(self, pieces: GpuPieces, view: View, state: DrawState) -> None:
        self._shadows.waits = pieces.update(view, state)
        self._shadows.near_models = _casting(pieces.parts)
        if (hour := pieces.scenery.hour(state.seconds)) != self._hour:
            self._hour = hour
            self._light = pieces.scenery.light(hour)
            self._shadows.move_sun(pieces.scenery.sun(hour))

    def _body(self, build: str) -> GpuPart:
        key = build, self._roped
        if key not in self._bodies:
            self._bodies[key] = GpuPart(Part(figure(build, roped=self._roped)))
        return self._bodies[key]

    def _upload_photos(self, photos: Mapping[str, Pixels]) -> None:
        for name, pixels in self._photos.items():
            if photos.get(name) is not pixels:
                delete(gl.glDeleteTextures, self._textures.pop(name))
        for name in photos.keys() - self._textures.keys():
            self._textures[name] = upload_texture(photos[name], gl.GL_NEAREST)
        self._photos = photos

    def draw(
        self,
        view: View,
        state: DrawState,
        pixels: tuple[int, int],
        reach: ReachSphere | None = None,
        target: int = 0,
        finish: Callable[[], None] | None = None,
    ) -> None:
        """Fill a framebuffer of this many pixels, and leave it bound. The window's is 0.

        ``finish`` may draw more while the scene's depths are still there to hide it.
        """
        quality = self.quality
        gl.glDisable(gl.GL_BLEND)
        self._filter_textures()
        if self._pieces:
            self._follow_mountain(self._pieces, view, state)
        parts = self._posed_parts(view, state)
        if quality.shadows:
            self._shadows.update(self._casters(state), quality.near_shadows)
        size = max(round(pixels[0] * quality.scale), 1), max(round(pixels[1] * quality.scale), 1)
        direct = size == pixels and not quality.samples
        canvas = target if direct else self._framebuffer(size, quality.samples).name
        gl.glBindFramebuffer(gl.GL_FRAMEBUFFER, canvas)
        gl.glViewport(0, 0, *size)
        gl.glEnable(gl.GL_DEPTH_TEST)
        gl.glEnable(gl.GL_CULL_FACE)
        gl.glCullFace(gl.GL_BACK)
        gl.glClearColor(*self._light.haze, 1.0)
        gl.glClear(gl.GL_COLOR_BUFFER_BIT | gl.GL_DEPTH_BUFFER_BIT)
        gl.glActiveTexture(gl.GL_TEXTURE1)
        gl.glBindTexture(gl.GL_TEXTURE_2D, self._shadows.texture)
        gl.glActiveTexture(gl.GL_TEXTURE0)
        eye = view.eye.tolist()
        view_rows = np.array([*view.matrix.tolist(), [*eye, 1.0]], dtype=np.float32)
        see_through = state.opacity < 1
        self._draw_parts(parts[1:], eye, view_rows, reach)
        gl.glFlush()  # a software driver paints the scenery while the climber is being skinned
        if not see_through:
            self._draw_parts(parts[:1], eye, view_rows, reach)
        for name, glass in state.transparent_layers(view).items():
            if name not in self._transparent:
                self._transparent[name] = TransparentRenderer()
            self._transparent[name].draw(glass, view_rows)
        if finish:
            finish()
        if see_through:
            draw_faded(partial(self._draw_parts, parts[:1], eye, view_rows, None), state.opacity)
        for ghost in state.ghosts_seen_from(view.eye):  # last, so that they hide no mark
            gl.glEnable(gl.GL_DEPTH_TEST)
            self._ghost_renderer = self._ghost_renderer or GhostRenderer()
            self._ghost_renderer.draw(self._body(ghost.build).model, ghost, view_rows)
        if not direct:
            # Some drivers resolve samples only into the same format, which a window's may not be.
            resolved = self._framebuffer(size, 0)
            if quality.samples:
                copy_pixels(canvas, resolved.name, (0, 0, *size), gl.GL_COLOR_BUFFER_BIT)
            stretch_pixels(resolved, target, pixels)
            gl.glViewport(0, 0, *pixels)

    def _posed_parts(self, view: View, state: DrawState) -> list[tuple[GpuPart, Array | None]]:
        """Every opaque part, the climber first, with its bones if it moves. A panel has one."""
        body = self._body(state.build)
        parts: list[tuple[GpuPart, Array | None]] = [(body, state.bones_seen_from(view.eye))]
        for bones in state.sentries:
            self._sentry = self._sentry or GpuPart(Part(sentry_mesh()))
            parts.append((self._sentry, bones))
        pieces = self._pieces.seen(view) if self._pieces else []
        near = [each for each in pieces if each.part.near]
        for gpu_part in (*near, *self._parts, *(each for each in pieces if not each.part.near)):
            parts.append(
                (gpu_part, None if (at := gpu_part.part.panel) is None else state.panels[at])
            )
        for name, mesh in (("wind", state.wind), ("rope", state.rope)):
            if mesh:
                if name not in self._deformable:
                    self._deformable[name] = GpuPart(Part(mesh, shadowed=False))
                self._deformable[name].model.reshape(mesh)
                parts.append((self._deformable[name], None))
        return parts

    def _casters(self, state: DrawState) -> list[Caster]:
        """The moving things that cast shadows, with the climber first."""
        joints = state.bones[: len(SEGMENTS), :, 3].tolist()
        radius = max(math.dist(joint, joints[0]) for joint in joints) + BODY_MARGIN
        body = self._body(state.build)
        casters = [Caster(body.model, state.bones, state.bones[0, :, 3], radius)]
        if self._sentry:
            model = self._sentry.model
            lift, radius = SENTRY_BOUNDS
            casters += [Caster(model, b, b[0, :, 3] + lift, radius) for b in state.sentries]
        for gpu_part in self._parts:
            if gpu_part.part.panel is not None:
                matrix = state.panels[gpu_part.part.panel]
                casters.append(
                    Caster(gpu_part.model, matrix, matrix @ gpu_part.centre, gpu_part.radius, True)
                )
        return casters

    def _draw_parts(
        self,
        parts: list[tuple[GpuPart, Array | None]],
        eye: list[float],
        view_rows: ArrayLike,
        reach: ReachSphere | None,
    ) -> None:
        in_use = None
        for gpu_part, bones in parts:
            part = gpu_part.part
            textured = part.texture is not None
            shadows = self.quality.shadows
            shadowed = part.shadowed and shadows > (part.texture in (None, "grass"))
            tiled = shadowed and self._shadows.tiled
            shows_reach = textured and part.near and reach
            program = self._program(
                (bones is not None, shadowed, tiled, textured, bool(shows_reach))
            )
            if program is not in_use:
                (in_use := program).use()
                program.set_rows("view", view_rows)
                program.set_rows("daylight", shaders.light_rows(self._light))
                self._shadows.set_uniforms(program)
                if reach and shows_reach:
                    program.set_rows("reach", (*reach.centre, reach.radius, *reach.colour, 1.0))
            if bones is not None:
                program.set_rows("bones", bones)
            if part.texture:
                gl.glBindTexture(gl.GL_TEXTURE_2D, self._textures[part.texture])
            gpu_part.draw(eye, low_detail=self.quality.low_detail_rock)

    def _program(self, wanted: tuple[bool, ...]) -> Program:
        """The shader variant with these features switched on, compiled at its first use."""
        if wanted not in self._programs:
            names = "POSED", "SHADOWED", "TILED", "TEXTURED", "SHOWS_REACH"
            defines = [name for name, on in zip(names, wanted, strict=True) if on]
            self._programs[wanted] = program = Program(
                shaders.SCENE_VERTEX,
                shaders.SCENE_FRAGMENT,
                (*shaders.CONSTANTS, *defines),
            )
            program.use()
            program.set_unit("shadows", 1)
        return self._programs[wanted]

    def _filter_textures(self) -> None:
        if self._filtering != self.quality.filtering:
            self._filtering = self.quality.filtering
            near = {gpu_part.part.texture for gpu_part in self._parts if gpu_part.part.near}
            for name, uploaded in self._textures.items():
                filtering = -1 if name in self._photos else self._filtering
                set_filter(uploaded, FILTERS[filtering][name not in near])

    def _framebuffer(self, size: tuple[int, int], samples: int) -> Framebuffer:
        if (old := self._framebuffers.get(samples)) is None or old.size != size:
            if old:
                old.close()
            self._framebuffers[samples] = Framebuffer(*size, samples)
        return self._framebuffers[samples]

    def close(self) -> None:
        """Free everything on the graphics card."""
        kept = self._bodies, self._deformable, self._transparent, self._framebuffers, self._programs
        made = [each for group in kept for each in group.values()]
        for each in (
            self._shadows,
            self._pieces,
            self._sentry,
            self._ghost_renderer,
            *self._parts,
            *made,
        ):
            if each:
                each.close()
        delete(gl.glDeleteTextures, *self._textures.values())


def _take_same(uploaded: list[GpuPart], part: Part) -> GpuPart | None:
    """Take out of a list the one that looks just like a part, if there is one."""
    for index, gpu_part in enumerate(uploaded):
        if gpu_part.part.looks_like(part):
            return uploaded.pop(index)
    return None


def _casting(parts: list[GpuPart]) -> list[GpuMesh]:
    """The models of the parts that cast a shadow and never move."""
    return [each.model for each in parts if each.part.near and each.part.panel is None]
