"""The command line: the entry point, what the commands share, and the commands themselves."""
