"""The process that reads one input."""
