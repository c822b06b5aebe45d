"""Walls as data: the file format and the geometry."""
