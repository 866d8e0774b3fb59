"""The kinds of port: one file each."""
