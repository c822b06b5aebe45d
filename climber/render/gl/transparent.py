"""Draws transparent things: unlit triangles, and ghosts. The scene's depths hide both."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from climber.render.draw_state import Ghost
from climber.render.gl import shaders
from climber.render.gl.objects import GpuMesh, Program, delete, generate, gl, set_vertex_layout
from climber.render.mesh import TransparentMesh


class TransparentRenderer:
    """Draws transparent triangles. It uploads them only when it is given a different array."""

    def __init__(self) -> None:
        self._program = Program(shaders.GLASS_VERTEX, shaders.GLASS_FRAGMENT)
        self._array = generate(gl.glGenVertexArrays)
        self._buffer = generate(gl.glGenBuffers)
        gl.glBindVertexArray(self._array)
        gl.glBindBuffer(gl.GL_ARRAY_BUFFER, self._buffer)
        set_vertex_layout((3, 4))
        self._sent: TransparentMesh | None = None

    def draw(self, glass: TransparentMesh, view_rows: ArrayLike) -> None:
        """Blend the triangles into the bound framebuffer."""
        self._program.use()
        self._program.set_rows("view", view_rows)
        gl.glDepthMask(False)
        gl.glDisable(gl.GL_CULL_FACE)
        _blend()
        gl.glBindVertexArray(self._array)
        if glass is not self._sent:
            self._sent = glass
            data = glass.astype(np.float32).tobytes()
            gl.glBindBuffer(gl.GL_ARRAY_BUFFER, self._buffer)
            gl.glBufferData(gl.GL_ARRAY_BUFFER, len(data), data, gl.GL_STREAM_DRAW)
        gl.glDrawArrays(gl.GL_TRIANGLES, 0, 3 * len(glass))
        gl.glDepthMask(True)

    def close(self) -> None:
        """Free its program and buffers."""
        self._program.close()
        delete(gl.glDeleteBuffers, self._buffer)
        delete(gl.glDeleteVertexArrays, self._array)


class GhostRenderer:
    """Draws ghosts."""

    def __init__(self) -> None:
        defines = (*shaders.CONSTANTS, "POSED")
        self._program = Program(shaders.GHOST_VERTEX, shaders.GLASS_FRAGMENT, defines)

    def draw(self, body: GpuMesh, ghost: Ghost, view_rows: ArrayLike) -> None:
        """Blend in a ghost's nearest surface only."""
        self._program.use()
        self._program.set_rows("view", view_rows)
        self._program.set_rows("bones", ghost.bones)
        self._program.set_rows("opacity", (1.0, 1.0, 1.0, ghost.opacity))
        _blend()
        _draw_nearest_surface(body.draw)

    def close(self) -> None:
        """Free its program."""
        self._program.close()


def draw_faded(draw: Callable[[], None], opacity: float) -> None:
    """Blend in the nearest surface of something opaque."""
    gl.glEnable(gl.GL_DEPTH_TEST)
    gl.glEnable(gl.GL_BLEND)
    gl.glBlendColor(0.0, 0.0, 0.0, opacity)
    gl.glBlendFuncSeparate(
        gl.GL_CONSTANT_ALPHA, gl.GL_ONE_MINUS_CONSTANT_ALPHA, gl.GL_ZERO, gl.GL_ONE
    )
    _draw_nearest_surface(draw)


def _draw_nearest_surface(draw: Callable[[], None]) -> None:
    """Draw once for the depths alone, and again for the colours at those depths."""
    gl.glEnable(gl.GL_CULL_FACE)
    gl.glColorMask(False, False, False, False)
    draw()
    gl.glColorMask(True, True, True, True)
    gl.glDepthFunc(gl.GL_EQUAL)
    draw()
    gl.glDepthFunc(gl.GL_LESS)


def _blend() -> None:
    gl.glEnable(gl.GL_BLEND)
    gl.glBlendFuncSeparate(gl.GL_SRC_ALPHA, gl.GL_ONE_MINUS_SRC_ALPHA, gl.GL_ZERO, gl.GL_ONE)
