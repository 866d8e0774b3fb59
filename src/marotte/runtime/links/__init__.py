"""The process that writes to one link."""
