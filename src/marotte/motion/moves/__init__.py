"""Moves and scripts: compiled, fired and performed."""
