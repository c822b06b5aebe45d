"""The window and its event loop, on each system."""
