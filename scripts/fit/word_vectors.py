"""Make the word vectors of `papertide.nlp.networks`.

python scripts/fit/word_vectors.py DAYS

The words are the default embedder's own, and the commonest of the titles in DAYS, a folder of arXiv
listings. Each is embedded alone by that model (all-MiniLM-L6-v2, Apache 2.0), and the vectors are
reduced to their main components and rounded to a byte.
"""

import argparse
from collections import Counter
from pathlib import Path

import numpy as np
from huggingface_hub import hf_hub_download
from tokenizers import Tokenizer

from papertide.core.config import EmbedderSettings
from papertide.nlp.embedding import OnnxEmbedder
from papertide.nlp.networks import VECTORS_FILE
from papertide.recommend.commands.words import words_of
from papertide.sources.listings import read_listing

DIMENSIONS = 80
WORDS_OF_TITLES = 6_000
COMMON_WORDS = 8_000
"""The components are those of the commonest words, which replies are made of."""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("days", type=Path)
    days = sorted(parser.parse_args().days.iterdir())
    settings = EmbedderSettings()
    pieces = Tokenizer.from_file(hf_hub_download(settings.model, "tokenizer.json")).get_vocab()
    in_titles = Counter(
        word.key
        for day in days[::3]
        for batch in read_listing(day)
        for paper in batch.new
        for word in words_of(paper.title)
    )
    found = [*sorted(pieces, key=pieces.__getitem__), *dict(in_titles.most_common(WORDS_OF_TITLES))]
    words = [word for word in dict.fromkeys(found) if word.isascii() and word.isalpha()]
    vectors = OnnxEmbedder(settings).embed(words)
    vectors -= vectors[:COMMON_WORDS].mean(axis=0)
    reduced = vectors @ np.linalg.svd(vectors[:COMMON_WORDS], full_matrices=False)[2][:DIMENSIONS].T
    reduced /= reduced.std(axis=0)
    np.savez_compressed(
        VECTORS_FILE,
        words=np.frombuffer("\n".join(words).encode(), dtype=np.uint8),
        vectors=np.clip(np.round(4 * reduced), -127, 127).astype(np.int8),
        scale=np.float32(1 / 8),
    )
    print(f"{len(words):,} words, {VECTORS_FILE.stat().st_size:,} bytes")


if __name__ == "__main__":
    main()
