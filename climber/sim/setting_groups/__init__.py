"""The groups of numbers that a user may change, as frozen objects that check themselves.

A new setting is one field with its check. ``--set``, ``--config`` and ``override`` find it there.
"""
