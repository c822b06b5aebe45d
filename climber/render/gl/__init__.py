"""The OpenGL 3.3 renderer. Import it only once ``climber.render.context`` has opened a window."""
