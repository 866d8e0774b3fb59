"""What travels over a wire or a network."""
