"""Colours and textures."""
