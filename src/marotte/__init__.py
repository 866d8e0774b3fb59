"""Marotte, a puppetry studio. The public Python API is what `__all__` lists."""

from marotte.errors import MarotteError

__all__ = ["MarotteError"]
