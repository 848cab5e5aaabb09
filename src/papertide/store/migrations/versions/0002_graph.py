"""The academic graph."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"

_TYPES: dict[str, Any] = {
    "text": sa.Text,
    "number": sa.BigInteger,
    "real": sa.Float,
    "flag": sa.Boolean,
    "moment": sa.DateTime,
}


def _create(table: str, key: str, owners: str = "", links: str = "", **columns: str) -> None:
    """`owners` and `links` list foreign keys as `column:table`; deleting an owner cascades.

    The other columns are listed by type. `?` allows NULL, and `*` asks for an index.
    """
    keys = key.split()
    parts: list[Any] = []
    for action, listed in (("CASCADE", owners), ("SET NULL", links)):
        for name, target in (each.split(":") for each in listed.split()):
            to = sa.ForeignKey(f"{target}.id", name=f"fk_{table}_{name}", ondelete=action)
            parts.append(sa.Column(name, sa.Text, to, nullable=name not in keys))
            if name != keys[0]:
                parts.append(sa.Index(f"ix_{table}_{name}", name))
    for kind, listed in columns.items():
        for marked in listed.split():
            name = marked.rstrip("?*")
            parts.append(sa.Column(name, _TYPES[kind], nullable=marked.endswith("?")))
            if marked.endswith("*"):
                parts.append(sa.Index(f"ix_{table}_{name}", name))
    op.create_table(table, *parts, sa.PrimaryKeyConstraint(*keys, name=f"pk_{table}"))


def upgrade() -> None:
    op.create_table(
        "arrivals",
        sa.Column("id", sa.Integer, nullable=False),
        sa.Column("paper_id", sa.Text, nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_arrivals"),
    )
    op.execute("INSERT INTO arrivals (paper_id) SELECT id FROM papers")
    _create("paper_titles", "paper_id", owners="paper_id:papers", text="key*")
    _create("categories", "id", flag="placeholder", text="id description number imported?")
    _create(
        "authors",
        "id",
        flag="placeholder",
        moment="modified?",
        text="id name source homepage email affiliation dblp venue imported?",
    )
    _create(
        "submissions",
        "id",
        links="paper_id:papers",
        flag="placeholder",
        moment="time? modified? decided?",
        text="id venue* title abstract keywords area pdf decision outcome presentation arxiv_id*"
        " imported?",
    )
    _create(
        "versions",
        "id",
        owners="paper_id:papers submission_id:submissions",
        flag="placeholder",
        number="number? citation_count?",
        moment="time? counted?",
        text="id title abstract format fingerprint byline affiliations warnings "
        "research_question method_description generated_by imported?",
    )
    _create(
        "sections",
        "id",
        owners="version_id:versions",
        links="parent_id:sections",
        flag="placeholder appendix",
        number="position? level",
        text="id title number label latex imported?",
    )
    _create(
        "paragraphs",
        "id",
        owners="version_id:versions",
        links="section_id:sections",
        flag="placeholder",
        number="position? place?",
        text="id text heading kind mentions latex imported?",
    )
    _create(
        "figures",
        "id",
        owners="version_id:versions",
        links="section_id:sections",
        flag="placeholder",
        number="position?",
        text="id caption label number images cites caption_latex description generated_by "
        "imported?",
    )
    _create(
        "tables",
        "id",
        owners="version_id:versions",
        links="section_id:sections",
        flag="placeholder",
        number="position?",
        text="id caption label number cells cites caption_latex latex imported?",
    )
    _create(
        "citations",
        "id",
        owners="version_id:versions",
        links="paper_id:papers",
        flag="placeholder",
        number="position? year?",
        text="id key title resolved_by authors venue arxiv_id* doi* title_key* text headings "
        "paragraphs imported?",
    )
    _create(
        "reviews",
        "id",
        owners="submission_id:submissions",
        links="parent_id:reviews",
        flag="placeholder",
        real="score? normalised_score? normalised_confidence?",
        moment="time? modified?",
        text="id kind writer title text content? raw_score raw_confidence imported?",
    )
    _create(
        "revisions",
        "id",
        owners="before_id:versions after_id:versions submission_id:submissions",
        flag="placeholder",
        moment="time?",
        text="id hunks categories generated_by imported?",
    )
    _create(
        "changes",
        "id",
        owners="revision_id:revisions",
        links="before_id:paragraphs after_id:paragraphs",
        flag="placeholder",
        number="position?",
        real="similarity",
        text="id kind imported?",
    )
    _create(
        "version_authors",
        "version_id author_id",
        owners="version_id:versions author_id:authors",
        number="position?",
        text="name imported?",
    )
    _create(
        "version_categories",
        "version_id category_id",
        owners="version_id:versions category_id:categories",
        text="imported?",
    )
    _create(
        "paragraph_citations",
        "paragraph_id citation_id",
        owners="paragraph_id:paragraphs citation_id:citations",
        text="imported?",
    )
    _create(
        "paragraph_figures",
        "paragraph_id figure_id",
        owners="paragraph_id:paragraphs figure_id:figures",
        text="imported?",
    )
    _create(
        "paragraph_tables",
        "paragraph_id table_id",
        owners="paragraph_id:paragraphs table_id:tables",
        text="imported?",
    )
    _create(
        "paragraph_references",
        "paragraph_id label",
        owners="paragraph_id:paragraphs",
        links="section_id:sections",
        text="label kind imported?",
    )
    _create(
        "submission_authors",
        "submission_id author_id",
        owners="submission_id:submissions author_id:authors",
        number="position?",
        moment="time?",
        text="name imported?",
    )
    _create(
        "revision_reviews",
        "revision_id review_id",
        owners="revision_id:revisions review_id:reviews",
        text="imported?",
    )
    _create(
        "jobs", "source", owners="version_id:versions", moment="time", text="source state* detail"
    )
