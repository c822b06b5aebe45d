"""One module for each command, with ``add_arguments`` and ``execute``.

A module's docstring is its command's line in ``--help``. No command imports another.
"""
