"""One exporter for each file ending."""
