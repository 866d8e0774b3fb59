"""Performers with engines of their own, on one stage."""
