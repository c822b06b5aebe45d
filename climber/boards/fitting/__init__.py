"""Fits a board's grip table to the grades of its problems."""
