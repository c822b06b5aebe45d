"""The game: a window, and the player's input turned into commands."""
