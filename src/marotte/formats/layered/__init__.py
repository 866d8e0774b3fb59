"""Painting programs' layered files: Photoshop, OpenRaster, and a folder of images."""
