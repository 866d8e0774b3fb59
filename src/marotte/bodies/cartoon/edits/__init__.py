"""Edits to a cartoon."""
