"""The search for a way up, which tries each proposed move in the real simulation."""
