"""The puppets that come with Marotte."""
