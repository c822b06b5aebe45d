"""Draws frames. Only ``climber.render.gl`` needs OpenGL."""
