"""Draws a texture flat in a rectangle of the screen."""

from climber.render.gl.objects import Program, delete, generate, gl
from climber.render.gl.sketch import Sketch

_VERTEX = """
out vec2 place;
void main() {
    place = vec2(gl_VertexID & 1, 1 - (gl_VertexID >> 1));
    gl_Position = vec4(2.0 * place.x - 1.0, 1.0 - 2.0 * place.y, 0, 1);
}
"""
_FRAGMENT = """
in vec2 place;
uniform sampler2D picture;
out vec4 pixel;
void main() { pixel = vec4(texture(picture, place, -0.5).rgb, 1); }
"""


class PictureRenderer:
    def __init__(self) -> None:
        self._program = Program(_VERTEX, _FRAGMENT)
        self._array = generate(gl.glGenVertexArrays)

    def draw(self, sketch: Sketch, texture: int, box: tuple[float, float, float, float]) -> None:
        """Draw it with its first row at the top, over all that has been sketched so far."""
        sketch.flush()
        sketch.set_viewport(*box)
        gl.glDisable(gl.GL_DEPTH_TEST)
        gl.glDisable(gl.GL_CULL_FACE)
        self._program.use()
        gl.glBindTexture(gl.GL_TEXTURE_2D, texture)
        gl.glBindVertexArray(self._array)
        gl.glDrawArrays(gl.GL_TRIANGLE_STRIP, 0, 4)

    def close(self) -> None:
        delete(gl.glDeleteVertexArrays, self._array)
        self._program.close()
