"""Reads each format of export into ``Problem`` objects.

``export`` detects the format. ``json_records``, ``sheet_records``, ``typed_records`` and
``database`` each split one format into raw records, and ``record_reader`` turns a raw record of any
format into a ``Problem``.
"""
