"""Edits to a skeleton."""
