"""Find the work that a paragraph cites, among all works of the graph. It shows `near` and `hide`.

papertide graph ingest ~/arxiv-sources/
papertide task run cited-work --file examples/cited_work.py --model popularity
papertide task run cited-work --file examples/cited_work.py
papertide task compare cited-work --against popularity
"""

from papertide.graph import Citation, Paragraph, ParagraphCitation, Work
from papertide.tasks import Question, Task


class CitedWork(Task):
    """Which work, of all that other papers had cited, does a paragraph cite at [MASK]?"""

    name = "cited-work"
    kind = "retrieval"
    target = ParagraphCitation
    among = Work
    hops = 1

    def question(self, target, paper):
        return Question(
            query=[paper.get(Paragraph, target.paragraph_id)],
            label=[paper.work(target)],
            # The title and the abstract say what field this is.
            near=[paper.version],
            # The right entry is hidden anyway. But an author who asks has no bibliography yet.
            hide=paper.all(Citation),
        )
