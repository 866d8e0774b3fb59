"""The HTTP routes that programs may rely on."""
