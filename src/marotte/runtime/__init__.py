"""The processes of a running show, a folder each."""
