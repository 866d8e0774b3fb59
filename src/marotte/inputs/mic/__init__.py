"""The microphone as an input."""
