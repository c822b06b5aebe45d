"""The editor's model: a wall's changes, undo history and file. The screen is in ``app.editor``."""
