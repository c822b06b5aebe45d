"""Widgets, text, shapes and the camera that the menus, the HUD and the editor all draw with."""
