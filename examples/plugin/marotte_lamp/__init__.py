"""A desk lamp for Marotte: a body, an input, a link and an importer."""
