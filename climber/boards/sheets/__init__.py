"""Reads CSV sheets and loosely typed cells, and works out what their columns mean.

The keys and values of JSON and database records go through the same code.
"""
