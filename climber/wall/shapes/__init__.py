"""The geometry of shapes that are not boxes: flat polygons and convex solids."""
