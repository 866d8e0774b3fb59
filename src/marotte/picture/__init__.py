"""What bodies produce and painters paint. NumPy only."""
