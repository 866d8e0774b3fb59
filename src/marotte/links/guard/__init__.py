"""The limits that everything on a board passes through."""
