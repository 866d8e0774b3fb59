"""Long work for a studio, each in a process of its own."""
