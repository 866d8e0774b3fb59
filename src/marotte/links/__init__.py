"""The kinds of link, one file or folder each, and the kinds of port, and the guard."""
