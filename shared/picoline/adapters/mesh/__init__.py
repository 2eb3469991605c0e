"""A local MeSH index. Set-up imports this package before any dependency is installed."""

from picoline.adapters.mesh.index import MeshIndex

__all__ = ["MeshIndex"]
