"""The player's saved options, body, progress, logbook and best runs."""
