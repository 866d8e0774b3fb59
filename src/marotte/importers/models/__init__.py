"""A glTF or VRM file as a model."""
