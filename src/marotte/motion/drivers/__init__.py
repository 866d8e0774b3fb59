"""What drives channels, and which of them wins."""
