"""The light body, which lights the world that it stands in."""
