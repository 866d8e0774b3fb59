"""What several commands share, and their longer parts."""
