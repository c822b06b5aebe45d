"""Playing a wall. ``scene`` is the screen, and ``session`` is one loaded wall."""
