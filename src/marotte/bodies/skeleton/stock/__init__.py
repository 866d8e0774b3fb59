"""The skeletons that come with Marotte."""
