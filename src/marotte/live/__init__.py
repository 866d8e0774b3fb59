"""The processes of a running show, and the messages between them."""
