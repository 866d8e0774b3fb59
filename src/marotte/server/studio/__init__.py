"""The routes and the WebSocket that only the studio's pages use."""
