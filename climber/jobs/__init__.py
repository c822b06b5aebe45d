"""Does many jobs of any kind in parallel, with progress, error rows and resuming."""
