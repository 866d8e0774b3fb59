"""The process that says things live."""
