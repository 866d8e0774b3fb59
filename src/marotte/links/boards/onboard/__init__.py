"""The link to Marotte's own onboard computers: the host's end of their protocol."""
