"""Shows: documents, edits and takes."""
