"""Language: sentences, terms and phrases, the embedder and the language model."""
