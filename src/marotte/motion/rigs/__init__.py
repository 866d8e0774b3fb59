"""A rig as people edit it, and compiled into arrays."""
