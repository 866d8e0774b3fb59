"""VMC as an input."""
