"""The wall file: reading it from TOML, and writing it back."""
