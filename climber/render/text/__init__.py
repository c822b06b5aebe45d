"""Fonts, and text on the screen and on pictures."""
