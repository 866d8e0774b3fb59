"""Finds a figure in a cartoon's art, and gives it bones."""
