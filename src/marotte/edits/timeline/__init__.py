"""Edits to clips, layers, keys and markers."""
