"""A show as a value, and the folder that it is saved in."""
