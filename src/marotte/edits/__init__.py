"""Every change to a show, each a function from one show to the next."""
