"""Local relevance ranking: BM25, sentence embeddings and clustering."""
