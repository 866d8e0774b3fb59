"""A show's timeline, baked into frames and mixed into sound, and what is wrong with it."""
