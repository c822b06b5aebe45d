"""Writes scripts, and plays them for climbers of several heights."""
