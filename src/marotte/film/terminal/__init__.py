"""Pictures in a terminal's character cells."""
