"""VMC as a link."""
