"""The recorder's sound, kept in step with the engine."""
