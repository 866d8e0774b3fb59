"""Edits to worlds, and to where puppets stand and go in them."""
