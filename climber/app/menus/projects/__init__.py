"""The pages for a climber's own projects: the logbook, the body, imports and codes."""
