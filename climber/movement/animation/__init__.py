"""Poses the limbs while the on-foot motor moves the body."""
