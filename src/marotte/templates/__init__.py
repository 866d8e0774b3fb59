"""The shows that a new one can start from."""
