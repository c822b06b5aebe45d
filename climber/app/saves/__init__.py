"""The player's saved options, progress and best runs."""
