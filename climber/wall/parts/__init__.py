"""The parts that a ``Wall`` is made of, as plain data."""
