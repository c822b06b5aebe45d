"""A wall in play: the attempt, hints, ghosts and lessons."""
