"""What every body with a face shares: its channels, its expressions, and how they are read."""
