"""Upgrades older shows and takes as they are loaded, with one step for each version of their format."""
