"""Embed the English topics among which `papertide.nlp.translation` looks for a term's meaning.

python scripts/fit/english_topics.py

They are the commoner topics of the shipped vocabulary, the model-written topics, and the words of
all these. Embedding them at `init` would take a minute.
"""

import numpy as np
from written_topics import written_topics

from papertide.core.categories import CATEGORIES
from papertide.core.config import EmbedderSettings
from papertide.nlp import glossary
from papertide.nlp.multilingual import MultilingualModel
from papertide.nlp.terms import STOP_WORDS
from papertide.nlp.translation import TOPICS_FILE
from papertide.nlp.vocabulary import all_topics, topic_key

FEWEST_PAPERS, DIMENSIONS, NEIGHBOURS = 20, 160, 5


def topics() -> list[str]:
    titles = {category.name for category in CATEGORIES.values()}
    names = [name for name, codes in written_topics().items() if "none" not in codes]
    names = [name.lower().replace(",", "") if name in titles else name for name in names]
    names += [topic.name for topic in all_topics() if topic.papers >= FEWEST_PAPERS]
    names += [word for name in names for word in name.split() if word not in STOP_WORDS]
    # The model knows nothing of acronyms, and readers do not translate them.
    plain = [name for name in names if len(name) > 2 and any(map(str.islower, name[1:3]))]
    return sorted({topic_key(name): name for name in reversed(plain)}.values())


def main() -> None:
    model, names = MultilingualModel(EmbedderSettings().multilingual), topics()
    vectors = model.vectors(names)
    foreign = [term for code in glossary.LANGUAGES for term, _ in glossary.terms(code)]
    alike = vectors @ model.vectors(foreign[::2]).T
    mean = vectors.mean(axis=0)
    axes = np.linalg.svd(vectors - mean, full_matrices=False)[2][:DIMENSIONS]
    places = (vectors - mean) @ axes.T
    steps = np.abs(places).max(axis=0) / 63
    np.savez_compressed(
        TOPICS_FILE,
        names=np.frombuffer("\n".join(names).encode(), dtype=np.uint8),
        codes=np.round(places / steps).astype(np.int8),
        axes=axes * steps[:, None],
        mean=mean,
        crowding=np.sort(alike, axis=1)[:, -NEIGHBOURS:].mean(axis=1),
    )
    print(f"{len(names):,} topics, {TOPICS_FILE.stat().st_size:,} bytes")


if __name__ == "__main__":
    main()
