"""Tell from a paragraph which kind of section it stands in. It shows `question` and `hide`.

papertide graph ingest ~/arxiv-sources/
papertide task run section-kind --file examples/section_kind.py
"""

from papertide.graph import Paragraph, Section
from papertide.tasks import Question, Task

KINDS = {
    "introduction": ("introduction",),
    "background": ("related", "background", "preliminar"),
    "method": ("method", "approach"),
    "experiments": ("experiment", "result", "evaluation"),
    "conclusion": ("conclu", "discussion"),
}


class SectionKind(Task):
    """In which kind of section does a paragraph stand?"""

    name = "section-kind"
    kind = "classification"
    target = Paragraph
    hops = 1
    per_paper = 10

    def question(self, target, paper):
        section = paper.get(Section, target.section_id)
        while section and section.parent_id:
            section = paper.get(Section, section.parent_id)
        title = section.title.lower() if section else ""
        # A label that is a text names a class. None leaves the paragraph out.
        label = next((kind for kind, cues in KINDS.items() if any(map(title.count, cues))), None)
        # Papertide cannot know that the label came from a heading, so the task must hide them.
        return Question(query=[target], label=label, hide=paper.all(Section))
