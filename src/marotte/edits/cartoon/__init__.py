"""Edits to a cartoon body."""
