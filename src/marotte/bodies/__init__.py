"""What is seen of a puppet."""
