"""Painted frames into image and video files."""
