"""Geometric queries on a wall: distances, rays and nearby holds."""
