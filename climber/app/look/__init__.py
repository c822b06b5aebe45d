"""Looking over a route with a free camera, while time stands still."""
