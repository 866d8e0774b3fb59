"""Channels, rigs and the step function. NumPy only."""
