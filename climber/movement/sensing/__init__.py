"""Ray casts for floors, walls and edges, and what the sentries see."""
