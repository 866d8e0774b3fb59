"""The process that ticks."""
