"""What every layer may use: shared terms, algebra, errors, files and compiled code."""
