"""Thin owners of OpenGL programs, buffers, textures and framebuffers.

pyglet's own shader class cannot introspect shadow samplers, and costs far more for each call.
"""

import ctypes
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pyglet.gl
from numpy.typing import ArrayLike, NDArray
from PIL import Image
from pyglet.graphics.shader import Shader

from climber.base.terms import Indices
from climber.render.mesh import Mesh

gl: Any = pyglet.gl  # its functions are made at run time, and have no types

FLOAT_BYTES = 4
ANISOTROPY = 8.0  # keeps a floor sharp into the distance


def generate(function: Callable[..., None]) -> int:
    """The name of a new object, from one of the ``glGen`` functions."""
    name = gl.GLuint()
    function(1, name)
    return int(name.value)


def delete(function: Callable[..., None], *names: int) -> None:
    """Free objects with one of the ``glDelete`` functions."""
    function(len(names), (gl.GLuint * len(names))(*names))


class Program:
    """A vertex and a fragment shader, linked."""

    def __init__(self, vertex: str, fragment: str, defines: Sequence[str] = ()) -> None:
        header = "#version 330 core\n" + "".join(f"#define {line}\n" for line in defines)
        shaders = Shader(header + vertex, "vertex"), Shader(header + fragment, "fragment")
        self._name = gl.glCreateProgram()
        for shader in shaders:
            gl.glAttachShader(self._name, shader.id)
        gl.glLinkProgram(self._name)
        linked = gl.GLint()
        gl.glGetProgramiv(self._name, gl.GL_LINK_STATUS, linked)
        if not linked.value:
            log = ctypes.create_string_buffer(4096)
            gl.glGetProgramInfoLog(self._name, len(log), None, log)
            raise RuntimeError(f"a shader did not link: {log.value.decode()}")
        self._places: dict[str, int] = {}
        self._rows: dict[str, bytes] = {}  # as last set

    def use(self) -> None:
        """Draw with this program from now on."""
        gl.glUseProgram(self._name)

    def _place(self, uniform: str) -> int:
        if uniform not in self._places:
            self._places[uniform] = gl.glGetUniformLocation(self._name, uniform.encode())
        return self._places[uniform]

    def set_rows(self, uniform: str, rows: ArrayLike) -> None:
        """Set a ``vec4``, or an array of them, in the program in use."""
        data = np.asarray(rows, dtype=np.float32).tobytes()
        if data != self._rows.get(uniform):
            self._rows[uniform] = data
            count = len(data) // FLOAT_BYTES
            values = (ctypes.c_float * count).from_buffer_copy(data)
            gl.glUniform4fv(self._place(uniform), count // 4, values)

    def set_unit(self, sampler: str, unit: int) -> None:
        """Point a sampler of the program in use at a texture unit."""
        gl.glUniform1i(self._place(sampler), unit)

    def close(self) -> None:
        """Free the program."""
        gl.glDeleteProgram(self._name)


def set_vertex_layout(widths: Sequence[int], *, instanced: bool = False) -> None:
    """Describe the bound buffer as rows of float attributes of these widths."""
    offset = 0
    for place, width in enumerate(widths):
        gl.glEnableVertexAttribArray(place)
        gl.glVertexAttribPointer(
            place, width, gl.GL_FLOAT, False, sum(widths) * FLOAT_BYTES, offset * FLOAT_BYTES
        )
        gl.glVertexAttribDivisor(place, int(instanced))
        offset += width


def _vertices(mesh: Mesh) -> NDArray[np.float32]:
    columns = [mesh.positions, mesh.normals, mesh.colours, mesh.uvs, mesh.bones]
    return np.ascontiguousarray(np.column_stack(columns), dtype=np.float32)


class GpuMesh:
    """A mesh on the graphics card."""

    def __init__(self, mesh: Mesh) -> None:
        vertices = _vertices(mesh)
        corners = np.ascontiguousarray(mesh.triangles, dtype=np.uint32)
        self._count = corners.size
        self._array = generate(gl.glGenVertexArrays)
        gl.glBindVertexArray(self._array)
        self._buffers = []
        for target, data in ((gl.GL_ARRAY_BUFFER, vertices), (gl.GL_ELEMENT_ARRAY_BUFFER, corners)):
            self._buffers.append(generate(gl.glGenBuffers))
            gl.glBindBuffer(target, self._buffers[-1])
            gl.glBufferData(target, data.nbytes, data.ctypes.data, gl.GL_STATIC_DRAW)
        set_vertex_layout((3, 3, 3, 2, 1))

    def reshape(self, mesh: Mesh) -> None:
        """Upload the vertices of a mesh that has the same triangles."""
        vertices = _vertices(mesh)
        gl.glBindBuffer(gl.GL_ARRAY_BUFFER, self._buffers[0])
        gl.glBufferData(
            gl.GL_ARRAY_BUFFER, vertices.nbytes, vertices.ctypes.data, gl.GL_STREAM_DRAW
        )

    def reorder(self, triangles: Indices) -> None:
        """Upload the same triangles in another order."""
        corners = np.ascontiguousarray(triangles, dtype=np.uint32)
        gl.glBindVertexArray(self._array)
        gl.glBufferSubData(gl.GL_ELEMENT_ARRAY_BUFFER, 0, corners.nbytes, corners.ctypes.data)

    def draw(self) -> None:
        """Draw it with the program in use."""
        gl.glBindVertexArray(self._array)
        gl.glDrawElements(gl.GL_TRIANGLES, self._count, gl.GL_UNSIGNED_INT, 0)

    def close(self) -> None:
        """Free its buffers."""
        delete(gl.glDeleteBuffers, *self._buffers)
        delete(gl.glDeleteVertexArrays, self._array)


def upload_texture(pixels: NDArray[np.uint8], smaller: int) -> int:
    """Upload a repeating, mipmapped texture of grey or RGB. ``smaller`` is its minifying filter."""
    name = generate(gl.glGenTextures)
    gl.glBindTexture(gl.GL_TEXTURE_2D, name)
    gl.glPixelStorei(gl.GL_UNPACK_ALIGNMENT, 1)
    kept, given = (gl.GL_R8, gl.GL_RED) if pixels.ndim == 2 else (gl.GL_RGBA8, gl.GL_RGB)
    # Pillow makes the mipmaps, since a software driver is slow to compile its own code for that.
    picture = Image.fromarray(pixels)
    for level in range(max(picture.size).bit_length()):
        if level:
            half = max(picture.width // 2, 1), max(picture.height // 2, 1)
            picture = picture.resize(half, Image.Resampling.BOX)
        data = picture.tobytes()
        gl.glTexImage2D(
            gl.GL_TEXTURE_2D, level, kept, *picture.size, 0, given, gl.GL_UNSIGNED_BYTE, data
        )
    set_filter(name, smaller)
    return name


def set_filter(texture: int, smaller: int) -> None:
    """Set a texture's minifying filter, and a magnifying filter to match."""
    gl.glBindTexture(gl.GL_TEXTURE_2D, texture)
    gl.glTexParameteri(gl.GL_TEXTURE_2D, gl.GL_TEXTURE_MIN_FILTER, smaller)
    blocky = smaller in (gl.GL_NEAREST, gl.GL_NEAREST_MIPMAP_NEAREST)
    larger = gl.GL_NEAREST if blocky else gl.GL_LINEAR
    gl.glTexParameteri(gl.GL_TEXTURE_2D, gl.GL_TEXTURE_MAG_FILTER, larger)
    if gl.gl_info.have_extension("GL_EXT_texture_filter_anisotropic") and not is_software():
        slant = ANISOTROPY if smaller == gl.GL_LINEAR_MIPMAP_LINEAR else 1.0
        gl.glTexParameterf(gl.GL_TEXTURE_2D, gl.GL_TEXTURE_MAX_ANISOTROPY, slant)


class Framebuffer:
    """An off-screen framebuffer with colour and depth, perhaps multisampled."""

    def __init__(self, width: int, height: int, samples: int = 0) -> None:
        self.size = width, height
        most = gl.GLint()
        gl.glGetIntegerv(gl.GL_MAX_SAMPLES, most)
        self.name = generate(gl.glGenFramebuffers)
        gl.glBindFramebuffer(gl.GL_FRAMEBUFFER, self.name)
        self._buffers = []
        for kind, place in (
            (gl.GL_RGBA8, gl.GL_COLOR_ATTACHMENT0),
            (gl.GL_DEPTH_COMPONENT24, gl.GL_DEPTH_ATTACHMENT),
        ):
            buffer = generate(gl.glGenRenderbuffers)
            gl.glBindRenderbuffer(gl.GL_RENDERBUFFER, buffer)
            gl.glRenderbufferStorageMultisample(
                gl.GL_RENDERBUFFER, min(samples, most.value), kind, width, height
            )
            gl.glFramebufferRenderbuffer(gl.GL_FRAMEBUFFER, place, gl.GL_RENDERBUFFER, buffer)
            self._buffers.append(buffer)

    def close(self) -> None:
        """Free its buffers."""
        delete(gl.glDeleteRenderbuffers, *self._buffers)
        delete(gl.glDeleteFramebuffers, self.name)


def copy_pixels(source: int, target: int, region: Sequence[int], what: int) -> None:
    """Copy a region (left, bottom, right, top) between framebuffers, leaving the target bound."""
    gl.glBindFramebuffer(gl.GL_READ_FRAMEBUFFER, source)
    gl.glBindFramebuffer(gl.GL_DRAW_FRAMEBUFFER, target)
    gl.glBlitFramebuffer(*region, *region, what, gl.GL_NEAREST)
    gl.glBindFramebuffer(gl.GL_FRAMEBUFFER, target)


def stretch_pixels(source: Framebuffer, target: int, size: tuple[int, int]) -> None:
    """Scale one framebuffer's colours to fill another of some size, leaving the target bound."""
    gl.glBindFramebuffer(gl.GL_READ_FRAMEBUFFER, source.name)
    gl.glBindFramebuffer(gl.GL_DRAW_FRAMEBUFFER, target)
    gl.glBlitFramebuffer(0, 0, *source.size, 0, 0, *size, gl.GL_COLOR_BUFFER_BIT, gl.GL_LINEAR)
    gl.glBindFramebuffer(gl.GL_FRAMEBUFFER, target)


def read_pixels(width: int, height: int) -> NDArray[np.uint8]:
    """The bound framebuffer as RGB, top row first."""
    pixels = np.empty((height, width, 4), np.uint8)
    gl.glReadPixels(0, 0, width, height, gl.GL_RGBA, gl.GL_UNSIGNED_BYTE, pixels.ctypes.data)
    return pixels[::-1, :, :3]


def is_software() -> bool:
    """Whether the driver draws on the CPU, where multisampling halves the frame rate."""
    renderer = gl.gl_info.get_renderer().lower()
    return any(name in renderer for name in ("llvmpipe", "softpipe", "software", "basic render"))
