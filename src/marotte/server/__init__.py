"""The server process: the show, its edits, HTTP and WebSocket."""
