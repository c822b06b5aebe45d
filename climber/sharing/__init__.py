"""Short codes that share a generated route or a board problem. None of it needs a display."""
