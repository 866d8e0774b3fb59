"""What bodies, solvers, inputs, links, ports, importers and exporters share: a registry, and settings."""
