"""Watching a recorded run: in the replay viewer, or inside the game."""
