"""The OpenGL 3.3 renderer. Import it after ``climber.render.gl.context`` has opened a window."""
