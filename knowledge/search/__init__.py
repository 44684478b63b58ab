"""Finding passages by keywords and embeddings, the same way on every database."""

from knowledge.search.indexing import index_file

__all__ = ["index_file"]
