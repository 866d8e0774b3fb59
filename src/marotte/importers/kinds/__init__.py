"""The importers that belong to no one kind of body."""
