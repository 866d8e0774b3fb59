"""Makes cartoons of SVG files, photographs and layers."""
