"""A generated mountain: its plan, the holds along its lines, and its surface in tiles."""
