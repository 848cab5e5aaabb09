"""Fit the model that tells a survey of the literature from a survey of stars or of people.

    python scripts/fit/surveys.py DAYS

It learns from the papers that say beyond doubt what they are, in their text or in their comment.
`surveys_test.json` has model-labelled papers, which are held out and scored.
"""

import argparse
import json
import re
from dataclasses import replace
from pathlib import Path

from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression

from papertide.core.records.paper import Paper
from papertide.nlp.paper_types import SURVEY_WEIGHTS, has_sign_of, is_of_type, wording
from papertide.sources.listings import listing_files, read_listing

_CALLS_ITSELF_ONE = re.compile(
    r"\bth(?:is|ese) (?:\w+ )?(?:review|tutorial|lecture|primer)"
    r"|\b(?:paper|article|chapter|work) (?:\w+ly )?(?:reviews|surveys)\b"
    r"|(?:^|\. |, )we (?:review|survey) (?:the )?(?:recent|current|progress|state|status|key)"
    r"|\b(?:comprehensive|systematic|scoping|structured) (?:literature )?(?:review|overview) of",
    re.IGNORECASE,
)
_IN_TITLE = re.compile(r"\ba (?:\w+ )?(?:survey|review|tutorial|primer)(?: of| on| and|$)", re.I)
_IN_COMMENT = re.compile(
    r"invited review|review (?:article|paper)|survey paper|lecture notes(?! in)|chapter", re.I
)
_OF_PEOPLE = re.compile(r"respondent|participant|questionnaire|survey (?:of|with|among) \d", re.I)
_DOUBTFUL = re.compile(r"\bwe (?:review|survey)\b|\boverview\b|\bthis survey\b", re.IGNORECASE)
_SMALLEST_WEIGHT = 0.03


def label(paper: Paper) -> bool | None:
    """None if it does not say."""
    if _CALLS_ITSELF_ONE.search(paper.abstract) or _IN_COMMENT.search(paper.comment):
        return True
    if paper.categories[0].startswith("astro-ph") or _OF_PEOPLE.search(paper.abstract):
        return False
    if _IN_TITLE.search(paper.title) or "this survey" in paper.abstract.lower():
        return True
    return None if _DOUBTFUL.search(paper.abstract) else False


def disguised(paper: Paper) -> Paper:
    """Without such copies, it would learn little but the words that the labels were read from."""
    return replace(paper, title="", abstract=_CALLS_ITSELF_ONE.sub("", paper.abstract))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("days", type=Path)
    files = listing_files([parser.parse_args().days])
    papers = [
        paper
        for file in files
        for listing in read_listing(file)
        for paper in listing.new
        if has_sign_of(paper, "survey")
    ]
    held_out = json.loads(Path(__file__).with_name("surveys_test.json").read_text())
    known = [paper for paper in papers if paper.id not in held_out and label(paper) is not None]
    known_too = list(map(disguised, known))
    vectorizer = CountVectorizer(analyzer=wording, min_df=10)
    # With no intercept, a short abstract is judged by what it says, not by what it lacks.
    model = LogisticRegression(C=0.03, class_weight="balanced", fit_intercept=False)
    model.fit(vectorizer.fit_transform(known + known_too), list(map(label, known)) * 2)
    weights = dict(zip(vectorizer.get_feature_names_out(), model.coef_[0].tolist(), strict=True))
    kept = {clue: round(one, 2) for clue, one in weights.items() if abs(one) >= _SMALLEST_WEIGHT}
    SURVEY_WEIGHTS.write_text(json.dumps(kept, ensure_ascii=False) + "\n", encoding="utf-8")

    tested = [paper for paper in papers if paper.id in held_out]
    found = {paper.id for paper in tested if is_of_type(paper, "survey")}
    surveys = {id for id, is_survey in held_out.items() if is_survey}
    right = len(found & surveys)
    print(f"{len(kept)} weights from {len(known):,} papers. Of {len(tested)} held out:")
    print(f"precision {right / len(found):.2f}, recall {right / len(surveys):.2f}")


if __name__ == "__main__":
    main()
