"""The sun's depth map. The wall is drawn into it once, and only what moves every frame."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from climber.render.gl import shaders
from climber.render.gl.objects import Model, Program, copy_pixels, delete, generate, gl
from climber.render.lighting import SHADOW_OFFSET, SHADOW_SIZE, Sun
from climber.terms import Array

BODY_MARGIN = 0.35  # m that the skin may reach past the origin of any bone


class Carried(NamedTuple):
    """A part of a moving panel."""

    model: Model
    matrix: Array  # (3, 4), from where it stands at rest
    corners: Array  # of a box round it, at rest


def sun_rows(sun: Sun) -> Array:
    """The shaders' ``sun``."""
    return np.vstack([sun.matrix[:3], [*sun.direction, SHADOW_OFFSET * sun.span / SHADOW_SIZE]])


class ShadowMap:
    """Two maps: one of still things, and a copy with all that moves added."""

    def __init__(self, sun: Sun, still: list[Model]) -> None:
        self._sun = sun
        self._still_texture, self._still = _depth_target()
        self.texture, self._live = _depth_target()
        rigid = self._program()
        gl.glBindFramebuffer(gl.GL_FRAMEBUFFER, self._still)
        self._begin()
        gl.glClear(gl.GL_DEPTH_BUFFER_BIT)
        _draw_inside_border(still)
        rigid.close()
        self._posed = self._program("POSED")
        self._stale = [0, 0, SHADOW_SIZE, SHADOW_SIZE]

    def _program(self, *defines: str) -> Program:
        program = Program(
            shaders.SHADOW_VERTEX, shaders.SHADOW_FRAGMENT, (*shaders.CONSTANTS, *defines)
        )
        program.use()
        program.set_rows("sun", sun_rows(self._sun))
        return program

    @staticmethod
    def _begin() -> None:
        gl.glViewport(0, 0, SHADOW_SIZE, SHADOW_SIZE)
        gl.glEnable(gl.GL_DEPTH_TEST)
        gl.glEnable(gl.GL_CULL_FACE)
        gl.glCullFace(gl.GL_FRONT)  # the sun's axes are mirrored, so this keeps what faces it

    def update(self, body: Model, bones: Array, carried: Sequence[Carried]) -> None:
        """Rub out the last shadows of all that moves, and cast the new ones."""
        copy_pixels(self._still, self._live, self._stale, gl.GL_DEPTH_BUFFER_BIT)
        self._begin()
        self._posed.use()
        self._posed.set_rows("bones", bones)
        _draw_inside_border([body])
        points = [bones[:, :, 3]]
        for model, matrix, corners in carried:
            self._posed.set_rows("bones", matrix)
            _draw_inside_border([model])
            points.append(corners @ matrix[:, :3].T + matrix[:, 3])
        across = self._sun.matrix[:2]
        places = np.concatenate(points) @ across[:, :3].T + across[:, 3]
        margin = BODY_MARGIN * np.sqrt((across[:, :3] ** 2).sum(1))
        region = np.concatenate([places.min(0) - margin, places.max(0) + margin])
        self._stale = (np.clip(region, 0, 1) * SHADOW_SIZE).astype(int).tolist()

    def close(self) -> None:
        """Free both maps."""
        self._posed.close()
        delete(gl.glDeleteFramebuffers, self._still, self._live)
        delete(gl.glDeleteTextures, self._still_texture, self.texture)


def _draw_inside_border(models: list[Model]) -> None:
    """Leave the outermost texels empty: they stand for all the world beyond the map."""
    gl.glEnable(gl.GL_SCISSOR_TEST)
    gl.glScissor(1, 1, SHADOW_SIZE - 2, SHADOW_SIZE - 2)
    for model in models:
        model.draw()
    gl.glDisable(gl.GL_SCISSOR_TEST)


def _depth_target() -> tuple[int, int]:
    flat = gl.GL_TEXTURE_2D
    texture = generate(gl.glGenTextures)
    gl.glBindTexture(flat, texture)
    size, depth = SHADOW_SIZE, gl.GL_DEPTH_COMPONENT
    gl.glTexImage2D(flat, 0, gl.GL_DEPTH_COMPONENT16, size, size, 0, depth, gl.GL_FLOAT, None)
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
