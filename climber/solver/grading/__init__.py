"""How hard a wall is, and where its crux is."""
