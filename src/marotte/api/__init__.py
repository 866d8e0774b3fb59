"""The public Python API. Once released, nothing here can be taken back, so it stays small."""
