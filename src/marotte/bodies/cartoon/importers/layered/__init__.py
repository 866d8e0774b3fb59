"""Makes a rigged cartoon of layered art, and updates it when the art changes."""
