"""Widgets, text and shapes that the menus, the HUD and the editor all draw with."""
