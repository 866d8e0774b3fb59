"""The process that starts the others, and keeps Power and STOP."""
