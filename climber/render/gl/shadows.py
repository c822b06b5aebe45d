"""The sun's shadow maps. Still things are drawn into them once, and moving ones in every frame.

One map covers the whole wall. Where that is too coarse, or the climber has walked out of it, a
second covers the climber's surroundings. Both are tiles of one texture, so a pixel reads only one.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from climber.base.terms import Array
from climber.render.gl import shaders
from climber.render.gl.objects import GpuMesh, Program, copy_pixels, delete, generate, gl
from climber.render.lighting import SHADOW_OFFSET, SHADOW_SIZE, Sun


class Caster(NamedTuple):
    """Something that moves and casts a shadow."""

    model: GpuMesh
    bones: Array  # (n, 3, 4)
    centre: Array  # of its bounding sphere
    radius: float
    large: bool = False  # its shadow is seen from afar


@dataclass
class _Tile:
    """One map's square of the shadow texture."""

    sun: Sun
    left: int
    size: int
    dirty: set[tuple[int, ...]] = field(default_factory=set)  # regions with shadows of what moves

    def __post_init__(self) -> None:
        offset = SHADOW_OFFSET * self.sun.span / self.size
        self.rows = np.vstack([self.sun.matrix[:3], [*self.sun.direction, offset]], dtype="f4")
        self._stretch = (np.linalg.norm(self.sun.matrix[:2, :3], axis=1) * self.size).tolist()

    def region(self, caster: Caster) -> list[int] | None:
        """The texels that something may shade: left, bottom, right and top."""
        x, y, _ = (self.sun.to_shadow_map(caster.centre) * self.size).tolist()
        wide, tall = (caster.radius * stretch + 1 for stretch in self._stretch)
        left, bottom = max(int(x - wide), 0), max(int(y - tall), 0)
        right, top = min(int(x + wide), self.size), min(int(y + tall), self.size)
        if left >= right or bottom >= top:
            return None
        return [self.left + left, bottom, self.left + right, top]


class ShadowMap:
    """Two depth textures: one of still things, and a copy with the moving ones added."""

    def __init__(self) -> None:
        self._rigid, self._posed = (
            Program(shaders.SHADOW_VERTEX, shaders.SHADOW_FRAGMENT, (*shaders.CONSTANTS, *more))
            for more in ((), ("POSED",))
        )
        self._width = self.texture = self._live = self._still = self._still_texture = 0

    def show(self, sun: Sun, still: list[GpuMesh]) -> None:
        """Set the sun and the still meshes, which the next update draws."""
        self._still_models = still
        self._whole = _Tile(sun, 0, SHADOW_SIZE)
        self._near: _Tile | None = None
        self._stale = ["whole"]  # the maps that are to be drawn again, the first last
        self._uniforms_set_for: dict[Program, _Tile | None] = {}  # the near tile each was given
        self.near_models: list[GpuMesh] = []  # still too, but drawn only into the near map
        self.waits = False  # whether to put off drawing a map again, as the frame has other work

    def move_sun(self, sun: Sun) -> None:
        """Turn the sun a little. The near map follows in a later update, to spread the work."""
        self._whole = _Tile(sun, 0, SHADOW_SIZE)
        self._uniforms_set_for = {}
        self._stale = ["near", "whole"]

    @property
    def tiled(self) -> bool:
        """Whether there is a second map."""
        return self._near is not None

    def set_uniforms(self, program: Program) -> None:
        """Set the shadow uniforms of the scene's program that is in use, if they have changed."""
        if program in self._uniforms_set_for and self._uniforms_set_for[program] is self._near:
            return
        self._uniforms_set_for[program] = self._near
        program.set_rows("sun", self._whole.rows)
        if near := self._near:
            program.set_rows("near_sun", near.rows)
            program.set_rows("tiles", self._tiles)

    def update(self, casters: Sequence[Caster], near_size: int) -> None:
        """Erase the moving casters' last shadows and draw their new ones. The climber is first."""
        gl.glEnable(gl.GL_DEPTH_TEST)
        gl.glEnable(gl.GL_DEPTH_CLAMP)
        gl.glEnable(gl.GL_CULL_FACE)
        gl.glCullFace(gl.GL_FRONT)  # the sun's axes are mirrored, so this keeps what faces it
        self._follow(casters[0].centre, near_size)
        if self._near:
            self._cast(self._whole, [caster for caster in casters if caster.large])
        self._cast(self._near or self._whole, casters)
        gl.glDisable(gl.GL_DEPTH_CLAMP)

    def _follow(self, point: Array, size: int) -> None:
        """Add, move or drop the near map, so that shadows are sharp round a point."""
        last = self._near.sun if self._near and self._near.size == size else None
        if last and self.waits:
            return
        stale = self._stale.pop() if self._stale else ""
        if stale == "whole" and self._width:
            self._draw_still(self._whole)
        sun = self._whole.sun.near(point, size, None if stale == "near" else last)
        if (width := SHADOW_SIZE + size * bool(sun)) != self._width:
            self._free()
            self._width = width
            self._still_texture, self._still = _depth_target(width)
            self.texture, self._live = _depth_target(width)
            across = SHADOW_SIZE / width
            self._tiles = np.array([across, 1, 0, 0, size / width, size / SHADOW_SIZE, across, 0])
            self._draw_still(self._whole)
        if sun is None:
            self._near = None
        elif sun is not last:
            self._near = _Tile(sun, SHADOW_SIZE, size)
            self._draw_still(self._near)

    def _draw_still(self, tile: _Tile) -> None:
        """Draw the still meshes into both textures. A software driver is slower to copy them."""
        self._rigid.use()
        self._rigid.set_rows("sun", tile.rows)
        gl.glEnable(gl.GL_SCISSOR_TEST)
        for framebuffer in (self._still, self._live):
            gl.glBindFramebuffer(gl.GL_FRAMEBUFFER, framebuffer)
            gl.glScissor(tile.left, 0, tile.size, tile.size)
            gl.glClear(gl.GL_DEPTH_BUFFER_BIT)
            _set_viewport(tile)
            for model in self._still_models + self.near_models * (tile is not self._whole):
                model.draw()
        gl.glDisable(gl.GL_SCISSOR_TEST)
        tile.dirty.clear()

    def _cast(self, tile: _Tile, casters: Sequence[Caster]) -> None:
        while tile.dirty:
            copy_pixels(self._still, self._live, tile.dirty.pop(), gl.GL_DEPTH_BUFFER_BIT)
        if not casters:
            return
        gl.glBindFramebuffer(gl.GL_FRAMEBUFFER, self._live)
        self._posed.use()
        self._posed.set_rows("sun", tile.rows)
        gl.glEnable(gl.GL_SCISSOR_TEST)
        _set_viewport(tile)
        for caster in casters:
            if region := tile.region(caster):
                self._posed.set_rows("bones", caster.bones)
                caster.model.draw()
                tile.dirty.add(tuple(region))
        gl.glDisable(gl.GL_SCISSOR_TEST)

    def _free(self) -> None:
        delete(gl.glDeleteFramebuffers, self._still, self._live)
        delete(gl.glDeleteTextures, self._still_texture, self.texture)

    def close(self) -> None:
        """Free both textures."""
        self._rigid.close()
        self._posed.close()
        self._free()


def _set_viewport(tile: _Tile) -> None:
    """Draw to a tile, but not to its outermost texels, which stand for all beyond the map."""
    gl.glViewport(tile.left, 0, tile.size, tile.size)
    gl.glScissor(tile.left + 1, 1, tile.size - 2, tile.size - 2)


def _depth_target(width: int) -> tuple[int, int]:
    flat = gl.GL_TEXTURE_2D
    texture = generate(gl.glGenTextures)
    gl.glBindTexture(flat, texture)
    size = SHADOW_SIZE
    depth = gl.GL_DEPTH_COMPONENT
    gl.glTexImage2D(flat, 0, gl.GL_DEPTH_COMPONENT16, width, size, 0, depth, gl.GL_FLOAT, None)
    for setting, value in (
        (gl.GL_TEXTURE_MIN_FILTER, gl.GL_LINEAR),
        (gl.GL_TEXTURE_MAG_FILTER, gl.GL_LINEAR),
        (gl.GL_TEXTURE_WRAP_S, gl.GL_CLAMP_TO_EDGE),
        (gl.GL_TEXTURE_WRAP_T, gl.GL_CLAMP_TO_EDGE),
        (gl.GL_TEXTURE_COMPARE_MODE, gl.GL_COMPARE_REF_TO_TEXTURE),
        (gl.GL_TEXTURE_COMPARE_FUNC, gl.GL_LEQUAL),
    ):
        gl.glTexParameteri(flat, setting, value)
    framebuffer = generate(gl.glGenFramebuffers)
    gl.glBindFramebuffer(gl.GL_FRAMEBUFFER, framebuffer)
    gl.glFramebufferTexture2D(gl.GL_FRAMEBUFFER, gl.GL_DEPTH_ATTACHMENT, flat, texture, 0)
    gl.glDrawBuffer(gl.GL_NONE)
    gl.glReadBuffer(gl.GL_NONE)
    return texture, framebuffer
