"""Reads and writes a show's TOML, keeping its comments."""
