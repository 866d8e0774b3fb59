"""A show's links and their ports, as its file has them."""
