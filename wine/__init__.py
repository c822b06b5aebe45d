"""The Windows build under Wine on Debian: setting it up, and running Python in it."""
