"""Measures speed and memory on this machine. Times are also given in ticks of a reference scene."""
