"""The editor's 3D view: its camera, the wall's picture and the marks over it."""
