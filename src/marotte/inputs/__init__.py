"""Devices and protocols that a performer drives channels with: one file or folder a kind."""
