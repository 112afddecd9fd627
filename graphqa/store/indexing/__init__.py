"""Building the index that `graphqa.store.index` reads."""

from graphqa.store.indexing.build import build_index, index_ntriples

__all__ = ["build_index", "index_ntriples"]
