"""The editor's toolbar, side cards and dialogs."""
