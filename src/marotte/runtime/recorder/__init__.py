"""The process that has the transport, saves takes and plays the soundtrack."""
