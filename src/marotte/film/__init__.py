"""Painters, encoders and parallel rendering."""
