"""Whether the links that F1000RD's annotators made help `best` at revision retrieval.

python scripts/measure/revision_links.py f1000rd.jsonl.gz FOLDER

A link joins a review's sentence to a paragraph. `best` is given features from predicted links, and
then from the true ones. FOLDER becomes a home, which keeps the embeddings for a later run.
"""

import argparse
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any
from unittest.mock import patch

import numpy as np
from measuring import json_lines
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from papertide import Library
from papertide.core.config import Settings
from papertide.tasks import Context, Example, Experiment
from papertide.tasks.metrics import MetricSet, Tally
from papertide.tasks.models import ensemble, feature_ranker
from papertide.tasks.models.ranking_features import _cosines, _quotable, candidate_features
from papertide.tasks.runs import Estimate

FOLDS = 5
REQUESTS = ("Todo", "Weakness")
METRICS = MetricSet("ranking", ("f1@5", "auc"))


class Article:
    """Its tables have a row for each sentence of the reviews, and a column for each paragraph."""

    def __init__(self, example: Example, record: dict[str, Any], context: Context) -> None:
        self.example, self.features = example, candidate_features(example)
        paragraphs = [part for part in record["before"] if part["type"] == "p"]
        sentences = [one for review in record["reviews"] for one in review["sentences"]]
        self.sentences = [one["text"] for one in sentences]
        self.requests = np.array([one["label"] in REQUESTS for one in sentences])
        votes = {
            (link["review_sentence"], link["paragraph"]): (
                2 if link["explicit"] else link["implicit_votes"]
            )
            for review in record["reviews"]
            for link in review["links"]
        }
        pairs = [[(one["id"], part["id"]) for part in paragraphs] for one in sentences]
        self.links = np.array([[votes.get(pair, 0) / 2 for pair in row] for row in pairs])
        texts, headings = example.candidate_texts, [part["section"] or "" for part in paragraphs]
        self.cosines = np.sqrt(_cosines(texts, self.sentences, len(texts)).T)
        tables = np.broadcast_arrays(*self._evidence(texts, headings, context.embed))
        self.pairs = np.column_stack([table.ravel() for table in tables])

    def _evidence(
        self, texts: Sequence[str], headings: Sequence[str], embed: Callable[[Sequence[str]], Any]
    ) -> Iterator[Any]:
        """That a sentence is about a paragraph: quotations, headings, likeness, places, lengths."""
        said, written = list(map(_quotable, self.sentences)), list(map(_quotable, texts))
        shared = [[list(map(len, map(set.intersection, a, b))) for b in written] for a in said]
        yield from np.log1p(shared).transpose(2, 0, 1)
        stems = [heading.lower().rstrip("s") or "\0" for heading in headings]
        named = np.array([[stem in one.lower() for stem in stems] for one in self.sentences])
        yield from (named, np.roll(named, 1, axis=0), np.equal(headings, "Abstract"))
        for alike in (self.cosines, embed(self.sentences) @ embed(texts).T):
            yield from (alike, np.roll(alike, 1, axis=0), np.roll(alike, -1, axis=0))
            rivals = alike.max(axis=1)[:, None], alike.mean(axis=1)[:, None], alike.mean(axis=0)
            yield from (alike - rival for rival in rivals)
        down, across = np.linspace(0, 1, len(said))[:, None], np.linspace(0, 1, len(texts))
        yield from (down, across, abs(down - across), np.log(len(texts)))
        yield np.log1p(list(map(len, self.sentences)))[:, None]
        yield np.log1p(list(map(len, texts)))


def predicted(known: Sequence[Article], unseen: Sequence[Article]) -> Iterator[tuple[Any, Any]]:
    """For each unseen article, the chance of each link, and that each sentence is a request."""
    linker = make_pipeline(StandardScaler(), LogisticRegression(max_iter=300))
    linker.fit(
        np.vstack([one.pairs for one in known]),
        np.concatenate([one.links.ravel() > 0 for one in known]),
    )
    terms = TfidfVectorizer(ngram_range=(1, 2), min_df=2, sublinear_tf=True)
    labeller = make_pipeline(terms, LogisticRegression(C=5, max_iter=300))
    labeller.fit(
        [text for one in known for text in one.sentences],
        np.concatenate([one.requests for one in known]),
    )
    for one in unseen:
        links = linker.predict_proba(one.pairs)[:, 1].reshape(one.links.shape)
        yield links, labeller.predict_proba(one.sentences)[:, 1]


def with_links(article: Article, links: Any, requests: Any) -> Any:
    """Adds each paragraph's sum and greatest of all links, and of those from requests."""
    tables = links, links * requests[:, None]
    added = np.sqrt([pool(table, axis=0) for table in tables for pool in (np.sum, np.max)]).T
    standard = (added - added.mean(axis=0)) / (added.std(axis=0) + 0.01)
    return np.column_stack([article.features, added, standard])


def ranked(
    known: Sequence[Article],
    unseen: Sequence[Article],
    tables: dict[Article, Any],
    context: Context,
) -> list[Any]:
    """The scores of `best`, with these tables in place of its features."""
    by_id = {article.example.id: table for article, table in tables.items()}
    with patch.object(feature_ranker, "candidate_features", lambda example: by_id[example.id]):
        ranker = feature_ranker.FeatureRanker([one.example for one in known], context)
        return [ranker.scores(one.example) for one in unseen]


def report(articles: Sequence[Article], scores: dict[str, list[Any]], context: Context) -> None:
    draws = {}
    for name, given in scores.items():
        outcomes = (
            {"paper": one.example.paper, "scores": METRICS.measure(one.example, own, context)}
            for one, own in zip(articles, given, strict=True)
        )
        draws[name] = METRICS.draws(Tally("ranking", outcomes))
    for name, own in draws.items():
        for metric, values in own.items():
            gain = Estimate.of(values - draws["best"][metric])
            print(f"  {name}, {metric}: {Estimate.of(values)}; gain over best {gain}")


def top_is_linked(articles: Sequence[Article], tables: Sequence[Any]) -> float:
    """The share of linked sentences whose likeliest paragraph is one of theirs."""
    rows = (
        pair
        for one, table in zip(articles, tables, strict=True)
        for pair in zip(one.links, table, strict=True)
    )
    return float(np.mean([links[chances.argmax()] > 0 for links, chances in rows if links.any()]))


def read(data: Path, home: Path) -> tuple[list[Article], list[Article], Context]:
    records = {record["id"]: record for record in json_lines(data)}
    with Library(home, settings=Settings(offline=True)) as library:
        library.graph.import_files(data)
        with Experiment(library, "revision-retrieval") as experiment:
            context = experiment._model(ensemble.Best, ensemble.Best.Options(), 0, home, ()).context
            train, validation, test = (
                [Article(one, records[one.paper], context) for one in experiment.examples(split)]
                for split in ("train", "validation", "test")
            )
    return train + validation, test, context


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("folder", type=Path)
    given = parser.parse_args()
    others, test, context = read(given.data, given.folder)
    held = [others[fold::FOLDS] for fold in range(FOLDS)]
    folds = [([one for one in others if one not in unseen], unseen) for unseen in held]
    trials = {"In folds, outside test": folds, "On test": [(others, test)]}
    # No article's links are predicted by a model that has seen them.
    guesses = {
        one: guess
        for known, unseen in (*folds, (others, test))
        for one, guess in zip(unseen, predicted(known, unseen), strict=True)
    }
    features = {
        "best": {one: one.features for one in guesses},
        "predicted links": {one: with_links(one, *guess) for one, guess in guesses.items()},
        "true links": {one: with_links(one, one.links, one.requests) for one in guesses},
    }
    for title, parts in trials.items():
        scored = [one for _, unseen in parts for one in unseen]
        scores = {
            name: [own for part in parts for own in ranked(*part, tables, context)]
            for name, tables in features.items()
        }
        scores["length"] = [list(map(len, one.example.candidate_texts)) for one in scored]
        right = [np.isin(range(len(one.features)), one.example.label or ()) for one in scored]
        scores["perfect"] = [is_right.astype(float) for is_right in right]
        print(f"{title}: {len(scored)} articles")
        report(scored, scores, context)
        by_model = top_is_linked(scored, [guesses[one][0] for one in scored])
        by_words = top_is_linked(scored, [one.cosines for one in scored])
        print(f"  A sentence's first paragraph is right: {by_model:.2f}; by TF-IDF {by_words:.2f}")
        changed = np.concatenate(right)
        linked = np.concatenate([one.links.any(axis=0) for one in scored])
        shares = changed[linked].mean(), changed[~linked].mean(), linked[changed].mean()
        print("  Changed if linked {:.2f}, if not {:.2f}; linked if changed {:.2f}".format(*shares))


if __name__ == "__main__":
    main()
