"""Readers of mesh files: OBJ, STL, PLY and GLB."""
