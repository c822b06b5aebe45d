"""Moves that take several ticks, or that several states share."""
