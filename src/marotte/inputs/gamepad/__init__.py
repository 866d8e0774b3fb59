"""Gamepads and joysticks."""
