"""A file from another program into a show."""
