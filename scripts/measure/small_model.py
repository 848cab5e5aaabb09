"""What a language model says in each of its uses, and what of that passes the checks.

    python scripts/measure/small_model.py DAY_FILE PAPER...

The model is the one that the `llm` settings name. It is meant for one so small that it writes
nonsense. Each reply is printed, followed by what a reader would get. The status is 1 if a number or
quote that a paper lacks gets through, or if small talk changes the profile.
"""

import argparse
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from papertide import Library, Profile
from papertide.app.digests import reworded
from papertide.core.config import DigestSettings
from papertide.core.errors import ModelError
from papertide.core.records.document import Document
from papertide.core.records.paper import Paper
from papertide.graph.enrichment import summarise
from papertide.nlp.embedding import Embeddings
from papertide.nlp.llm import LanguageModel, Shape
from papertide.nlp.llm.chat import ChatModel
from papertide.nlp.llm.grounding import numbers
from papertide.parsing import parse_file
from papertide.recommend.commands.paraphrase import Paraphrase, paraphrase
from papertide.recommend.commands.parse import read_reply
from papertide.recommend.commands.wishes import Scene
from papertide.recommend.profile.coldstart import StartSource, cold_start
from papertide.recommend.ranking.features import CandidateFeatures
from papertide.recommend.ranking.rank import rank
from papertide.reports.build import ReportContext, write_report
from papertide.reports.paper_structure import passage
from papertide.sources.listings import read_listing

WORDS_ALONE = Embeddings()
DESCRIPTIONS = (
    "I work on language model agents and world models for robotics, not image segmentation.",
    "After ten years I have left auctions behind. What keeps me up at night is how glaciers melt.",
    "Postdoc in Lyon, keen cyclist. Fast radio bursts, magnetars and their host galaxies.",
)
WISHES = ("World models are getting old", "Tactile sensing has me hooked")
SMALL_TALK = ("What a lovely morning", "My train was late again")


class EchoingModel:
    """Prints each reply as the model sent it."""

    def __init__(self, model: LanguageModel) -> None:
        self.name, self._model = model.name, model

    def write(self, purpose: str, instructions: str, material: str, **options: Any) -> str:
        return self._model.write(purpose, instructions, material, **options)

    def ask(
        self, purpose: str, instructions: str, material: str, shape: type[Shape], **options: Any
    ) -> Shape:
        try:
            reply = self._model.ask(purpose, instructions, material, shape, **options)
        except ModelError as error:
            print(f"  refused: {error}")
            raise
        print(f"  said: {reply.model_dump_json()}")
        return reply


def descriptions(model: LanguageModel) -> None:
    for about in DESCRIPTIONS:
        print(f"Description: {about}")
        for label, reader in (("by the rules", None), ("kept", model)):
            found = cold_start([StartSource("description", about)], WORDS_ALONE, about, reader)
            statements = [direction.statement for direction in found.directions]
            print(f"  {label}: {statements}, not {list(found.muted)}")


def feedback(model: LanguageModel, profile: Profile) -> Iterator[str]:
    def by_model(clauses: Sequence[str]) -> list[Paraphrase]:
        try:
            return list(paraphrase(model, clauses, Scene([], profile)))
        except ModelError:
            return []

    for text in (*WISHES, *SMALL_TALK):
        print(f"Feedback: {text}")
        edits = read_reply(text, Scene([], profile), by_model).feedback.edits
        print(f"  kept: {edits}")
        if edits and text in SMALL_TALK:
            yield f"“{text}” changed the profile"


def reasons(model: LanguageModel, profile: Profile, day: Path) -> Iterator[str]:
    papers = [paper for batch in read_listing(day) for paper in batch.new]
    plain = rank(
        profile, {}, CandidateFeatures(papers, []), WORDS_ALONE, DigestSettings(size=5)
    ).entries()
    print(f"Reasons for {len(plain)} papers")
    for before, after in zip(plain, reworded(model, profile, plain), strict=True):
        print(f"  {after.paper.id}: {'the plain reason' if after == before else after.why}")
        if numbers(after.why) - numbers(f"{before.why} {before.paper.text}"):
            yield f"the reason for {after.paper.id} has an invented number"


def summary(model: LanguageModel, document: Document) -> None:
    print(f"Summary: {document.title}")
    try:
        print(f"  kept: {summarise(model, document)}")
    except ModelError as error:
        print(f"  kept nothing: {error}")


def report(model: LanguageModel, profile: Profile, document: Document) -> Iterator[str]:
    print(f"Report: {document.title}")
    written = write_report(
        Paper("", document.title), document, ReportContext(profile), WORDS_ALONE, model
    )
    body = (paragraph.text for paragraph in document.paragraphs)
    whole = " ".join([document.title, document.abstract, *body])
    for field, claims in written.claims.items():
        for claim in (claim for claim in claims if claim.generated):
            print(f"  kept for {field}: {claim.text}")
            if numbers(claim.text) - numbers(whole):
                yield f"a claim on {document.title} has an invented number"
    print(*(f"  note: {note}" for note in written.notes), sep="\n")
    for evidence in written.evidence():
        if evidence.quote not in passage(document, evidence.paragraph):
            yield f"a quote from {document.title} is not in its paragraph"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("day", type=Path)
    parser.add_argument("papers", type=Path, nargs="+")
    options = parser.parse_args()
    profile = cold_start([StartSource("description", DESCRIPTIONS[0])], WORDS_ALONE)
    with Library() as library:
        if not isinstance(chat := library.language_model, ChatModel):
            sys.exit("No model is set. The setting is llm.model.")
        model = EchoingModel(chat)
        descriptions(model)
        faults = [*feedback(model, profile), *reasons(model, profile, options.day)]
        for document in map(parse_file, options.papers):
            summary(model, document)
            faults += report(model, profile, document)
        if failure := chat.last_failure:
            faults.append(f"a call got no reply: {failure}")
    sys.exit("\n".join(faults) or None)


if __name__ == "__main__":
    main()
