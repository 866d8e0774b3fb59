"""A show's motion, or one puppet, into a file for another program."""
