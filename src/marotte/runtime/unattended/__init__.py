"""Shows that run with nobody there."""
