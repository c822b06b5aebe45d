"""The meshes of a wall and its surroundings."""
