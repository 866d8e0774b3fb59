"""The server's half of the Arrange workspace: handles, drags and each browser's own view of a world."""
