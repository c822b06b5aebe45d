"""Reading users' files, and writing ours so that nothing is lost."""
