"""Foreign file formats, read into and written from plain data."""
