"""Encodes and decodes the messages of serial and network protocols."""
