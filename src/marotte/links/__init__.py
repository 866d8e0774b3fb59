"""Destinations for frames: one file a protocol."""
