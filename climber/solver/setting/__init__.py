"""Sets new routes at a chosen grade."""
