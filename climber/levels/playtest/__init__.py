"""Plays the levels as people would, to show that each asks what it should and no more."""
