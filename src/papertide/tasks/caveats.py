"""Why a run's scores may not be trusted."""

from collections.abc import Iterator, Sequence

from papertide.core.records.graph import Submission
from papertide.core.text import counted
from papertide.tasks.labels import VALUE_KINDS, TrainingLabels, are_numbers
from papertide.tasks.metrics import Tally
from papertide.tasks.runs import TaskRun
from papertide.tasks.task import Task

_FEWEST_TO_TRAIN, _FEWEST_SCORED, _FEWEST_PAPERS, _FEWEST_OF_A_CLASS = 30, 30, 10, 5


def of_task(task: type[Task]) -> Iterator[str]:
    is_fixed_early = task.label in ("area", "venue")
    is_judged = task.target is Submission and task.kind in VALUE_KINDS and not is_fixed_early
    if is_judged and task.time == "latest":
        yield (
            "The examples show each submission's latest text, which may postdate its reviews and "
            'its decision. To predict those, set time = "submitted".'
        )


def of_scores(run: TaskRun) -> Iterator[str]:
    """Those that a run's own fields show, so that they also reach runs saved without them."""
    trained, scored, papers = run.examples["train"], run.examples[run.on], run.papers
    if (share := run.metrics.get("answerable")) and share.value is not None and share.value < 1:
        scored = round(scored * share.value)
        papers = min(papers, scored)
        yield (
            f"Only {scored:,} of the {run.examples[run.on]:,} examples can be scored. No earlier "
            "training paper links to the answers of the others, so those are no candidates."
        )
    if trained < _FEWEST_TO_TRAIN:
        yield f"The training split has only {counted(trained, 'example')}, too few to learn from."
    if scored < _FEWEST_SCORED or papers < _FEWEST_PAPERS:
        yield (
            f"The scores rest on only {counted(scored, 'example')} from "
            f"{counted(papers, 'paper')}, so neither they nor their intervals can be trusted. "
            f"That takes at least {_FEWEST_SCORED} examples from {_FEWEST_PAPERS} papers: "
            "add papers, or score them all with --folds."
        )
        return
    for name, score in list(run.metrics.items())[:1]:
        if score.value is None:
            yield f"The {name} is undefined on these examples."
        elif score.low == score.high == float(name not in run.lower_is_better):
            yield f"The {name} is perfect. Check that nothing in the examples gives the label away."
        elif score.low == score.high == 0:
            yield f"The {name} is 0 for every paper, so its interval means nothing."


def of_labels(training: Sequence[TrainingLabels], scored: Tally) -> Iterator[str]:
    """`training` has the labels of each fold."""
    for labels in training:
        classes = labels.classes
        if labels.are_constant:
            yield "All training examples have the same label, so there is nothing to learn."
        if classes == ("0", "1"):
            yield "The labels 0 and 1 count as two classes. For an auc, give True and False."
        if len(classes) > 2 and are_numbers(classes):
            yield 'The classes are numbers. If a near miss should count, use kind = "regression".'
    if cut := [labels for labels in training if len(labels.classes) < len(labels.counts)]:
        yield (
            f"Of {len(cut[0].counts):,} classes, only the {len(cut[0].classes)} that most papers "
            "have are learnt. The training examples of the others are left out."
        )
    counts = scored.label_counts()
    if len(counts) == 1:
        yield "All scored examples have the same label, so the scores say nothing about the model."
    elif scored.is_yes_or_no and min(counts) < _FEWEST_OF_A_CLASS:
        rarer = counted(min(counts), "scored example")
        yield f"The rarer class has only {rarer}, so the scores cannot be trusted."
    if scored.unlearnt:
        yield (
            f"The model did not learn the class of {scored.unlearnt:,} of the "
            f"{counted(scored.size, 'scored example')}. They count as wrong."
        )
