"""Edits to a skeleton body."""
