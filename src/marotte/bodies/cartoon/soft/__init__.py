"""Soft bodies: the bones of a cartoon, the meshes that they bend, and parts that dangle."""
