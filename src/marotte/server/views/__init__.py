"""A show and its pictures, in the forms that a browser paints."""
