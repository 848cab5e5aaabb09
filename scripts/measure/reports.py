"""Reports with no language model: how full they are, how true, how telling, and what they cost.

python scripts/measure/reports.py FULLTEXT [--show FOLDER]
"""

import argparse
import os
import tempfile
import time
from dataclasses import replace
from pathlib import Path
from statistics import fmean

import numpy as np
from measuring import cpu_seconds
from rouge_score.rouge_scorer import RougeScorer

from papertide import Library, Paper
from papertide.bench.simulation.metrics import FIELDS
from papertide.core.config import EmbedderSettings
from papertide.core.records.document import Document
from papertide.core.records.report import OWN_REMARKS
from papertide.nlp.embedding import Embeddings, OnnxEmbedder
from papertide.parsing import parse_file
from papertide.reports.build import ReportContext, write_report
from papertide.reports.paper_structure import passage
from papertide.reports.render import to_payload
from papertide.reports.render.markdown import to_markdown

ABOUT = "I work on language models and their reasoning, and on black holes in modified gravity"
ROUGES = ("rouge1", "rouge2", "rougeL")


def against_abstract(paper: Paper, document: Document, embeddings: Embeddings) -> list[list[float]]:
    """ROUGE F1 of the report and of the paper's first words, both as long as the abstract."""
    blind = write_report(
        replace(paper, abstract=""), replace(document, abstract=""), ReportContext(), embeddings
    )
    fields = [claims for field, claims in blind.claims.items() if field not in OWN_REMARKS]
    # The first sentence of every field comes before any second one.
    in_turns = (claims[turn] for turn in range(6) for claims in fields if turn < len(claims))
    ours = " ".join(claim.text for claim in in_turns).split()
    lead = " ".join(paragraph.text for paragraph in document.paragraphs).split()
    length = min(len(document.abstract.split()), len(ours))
    scorer = RougeScorer(ROUGES, use_stemmer=True)
    scores = [scorer.score(document.abstract, " ".join(words[:length])) for words in (ours, lead)]
    return [[score[name].fmeasure for name in ROUGES] for score in scores]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("fulltext", type=Path)
    parser.add_argument("--show", type=Path, help="Write the reports there.")
    parser.add_argument("--time-every", type=int, default=5, help="The yardstick is slow.")
    options = parser.parse_args()
    os.environ["PAPERTIDE_OFFLINE"] = "1"
    sources = sorted(path for path in options.fulltext.glob("latex/*") if path.suffix != ".jsonl")
    files = sources[::5] + sorted((options.fulltext / "pdf").glob("*.pdf"))
    yardstick = OnnxEmbedder(EmbedderSettings(file="onnx/model.onnx"), tokens=256)
    yardstick.embed(["Loading is not timed."])
    embeddings = Embeddings(OnnxEmbedder(EmbedderSettings()))
    payloads, found, rouges, costs = [], [], [], []
    with tempfile.TemporaryDirectory() as home, Library(home) as library:
        reader = library.start(ABOUT)
        for number, path in enumerate(files):
            began = cpu_seconds()
            report = reader.report(path, signal=False)
            spent, document = cpu_seconds() - began, parse_file(path)
            payloads.append(to_payload(report))
            for evidence in report.evidence():
                found.append(evidence.quote in passage(document, evidence.paragraph))
            if document.abstract:
                rouges.append(against_abstract(report.paper, document, embeddings))
            if (number + 1) % options.time_every == 0:
                began = time.process_time()
                yardstick.embed([paragraph.text for paragraph in document.paragraphs])
                costs.append((spent, time.process_time() - began))
            if options.show:
                options.show.mkdir(exist_ok=True)
                (options.show / f"{path.name}.md").write_text(to_markdown(report), "utf-8")

    filled = {name: fmean(bool(payload[name]) for payload in payloads) for name in FIELDS}
    with_evidence = fmean(bool(payload["evidence"]) for payload in payloads)
    apart = [share for name, share in filled.items() if name != "limitations"]
    shares = {name: round(share, 2) for name, share in filled.items()}
    print(f"{len(files)} papers. Filled: {shares}")
    print(f"ReportAutoScore {70 * fmean(apart) + 30 * with_evidence:.1f} without limitations,")
    print(f"  {70 * fmean(filled.values()) + 30 * with_evidence:.1f} with them")
    print(f"Quotes found in the paragraph that they name: {sum(found)} of {len(found)}")
    ours, lead = np.array(rouges).transpose(1, 2, 0)
    for name, mine, theirs in zip(ROUGES, ours, lead, strict=True):
        margin = 1.96 * np.std(mine - theirs, ddof=1) / len(mine) ** 0.5
        print(f"{name}: {mine.mean():.3f}, first sentences {theirs.mean():.3f}", end=" ")
        print(f"(±{margin:.3f} on the difference; better on {sum(mine > theirs)} of {len(mine)})")
    reports, embedding = np.array(costs).T
    print(
        f"CPU seconds for {len(costs)} papers: {reports.sum():.1f}, against {embedding.sum():.1f}"
    )
    print(f"  ratio {reports.sum() / embedding.sum():.2f}, worst {max(reports / embedding):.2f}")


if __name__ == "__main__":
    main()
