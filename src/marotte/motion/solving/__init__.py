"""Solvers, which adjust a puppet's actuators after its mixes and physics: the protocol, and a file a kind."""
