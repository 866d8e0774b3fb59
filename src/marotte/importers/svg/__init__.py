"""An SVG file as a cartoon."""
