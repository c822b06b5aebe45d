"""Imports the problems of training boards (MoonBoard, Kilter, Tension) as wall files.

Start at ``importer``, which runs the whole command.

- ``sheets`` reads CSV and loosely typed cells, and says what each column means.
- ``exports`` turns each format of export into ``Problem`` objects.
- ``geometry`` has the boards' shapes, and turns a ``Problem`` into a ``Wall``.
- ``fitting`` fits a grip table to the grades of a board's problems.
"""
