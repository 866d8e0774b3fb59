"""Face shapes, and the trackers' files and packets."""
