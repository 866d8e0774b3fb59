"""The camera body, which pans and zooms the shot."""
