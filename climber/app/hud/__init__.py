"""The panels and markers that are drawn over the scene."""
