"""The renderer that needs no OpenGL."""
