"""How a show's processes find each other, and the messages that all of them share."""
