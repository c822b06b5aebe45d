"""Scripts: reading them, and playing them through a simulation."""
