"""What is seen of a puppet: the protocol in base.py, and a folder for each kind of body."""
