"""A climbing game whose physics is honest enough to do research on."""
