"""OpenAlex's works and other entities, as far as Papertide reads them."""

from typing import Annotated

from pydantic import AliasPath, BeforeValidator, Field

from papertide.core.errors import InputError
from papertide.core.formats import first_day, json_text, web_link
from papertide.core.records.base import Text
from papertide.core.records.paper import Paper, WorkLinks
from papertide.sources.json_models import JsonModel
from papertide.sources.markup import abstract_lines, plain_text
from papertide.sources.metadata import abstract_of, public_ids

ID_PREFIX = "openalex:"
"""Begins the id of a paper that has neither an arXiv id nor a DOI."""
_NO_PAPERS = {
    *("dataset", "software", "supplementary-materials", "libguides", "other"),
    *("erratum", "retraction", "paratext", "peer-review"),
}
_IN_A_VENUE = {"journal-article", "proceedings-article", "book-chapter"}
"""Of Crossref's types."""

ShortId = Annotated[str, BeforeValidator(lambda value: json_text(value).rpartition("/")[2])]
"""An id without its address: "W123" for https://openalex.org/W123, and an ORCID likewise."""


class OpenAlexName(JsonModel):
    """An entity as another one mentions it."""

    id: ShortId = ""
    name: Text = Field(default="", alias="display_name")
    orcid: ShortId = ""


class _Stay(JsonModel):
    institution: OpenAlexName = OpenAlexName()
    years: tuple[int, ...] = ()


class OpenAlexEntity(OpenAlexName):
    """An author, a topic, an institution or a journal. What its kind lacks is empty."""

    id: ShortId
    works_count: int = 0
    cited_by_count: int = 0
    institutions: tuple[OpenAlexName, ...] = Field(default=(), alias="last_known_institutions")
    affiliations: tuple[_Stay, ...] = ()
    topics: tuple[OpenAlexName, ...] = ()
    subfield: OpenAlexName = OpenAlexName()
    keywords: tuple[Text, ...] = ()
    country_code: Text = ""
    issn: Text = Field(default="", alias="issn_l")


class OpenAlexAuthorship(JsonModel):
    author: OpenAlexName = OpenAlexName()
    raw_author_name: Text = ""
    institutions: tuple[OpenAlexName, ...] = ()

    @property
    def name(self) -> str:
        return self.author.name or self.raw_author_name


class _Location(JsonModel):
    landing_page_url: Text = ""
    pdf_url: Text = ""
    source: OpenAlexName = OpenAlexName()
    source_type: str | None = Field(default="", validation_alias=AliasPath("source", "type"))
    raw_source_name: Text = ""
    raw_type: Text = ""

    @property
    def venue(self) -> str:
        """Empty for a preprint. Many proceedings and books are no source of OpenAlex's."""
        if self.source_type == "repository":
            return ""
        is_published = self.raw_type in _IN_A_VENUE
        return self.source.name or (plain_text(self.raw_source_name) if is_published else "")


class OpenAlexWork(JsonModel):
    id: ShortId
    doi: Text = ""
    title: Text = ""
    type: Text = ""
    publication_date: Text = ""
    authorships: tuple[OpenAlexAuthorship, ...] = ()
    abstract_inverted_index: dict[str, list[int]] = Field(default_factory=dict)
    primary_location: _Location = _Location()
    best_oa_location: _Location = _Location()
    locations: tuple[_Location, ...] = ()
    topics: tuple[OpenAlexName, ...] = ()
    referenced_works: tuple[ShortId, ...] = ()
    cited_by_count: int = 0

    @property
    def is_paper(self) -> bool:
        return self.type not in _NO_PAPERS

    def paper(self) -> Paper:
        """Under its arXiv id if any of its copies is there, so that both versions are one paper."""
        if not (title := plain_text(self.title)):
            raise InputError("it has no title")
        preprint = public_ids([self.doi, *(place.landing_page_url for place in self.locations)])
        doi, main = public_ids([self.doi]).doi, self.primary_location
        return Paper(
            id=preprint.arxiv or doi or ID_PREFIX + self.id,
            title=title,
            abstract=abstract_of(abstract_lines(self._abstract()), title),
            authors=tuple(filter(None, (one.name for one in self.authorships))),
            date=first_day(self.publication_date),
            source="openalex",
            doi=doi,
            url=f"https://doi.org/{doi}" if doi else web_link(main.landing_page_url),
            pdf_url="" if preprint.arxiv else web_link(self.best_oa_location.pdf_url),
            venue=main.venue,
            institutions=self._institutions(),
        )

    def links(self, paper_id: str) -> WorkLinks:
        return WorkLinks(
            self.id, paper_id, self.referenced_works, self._institutions(), self.cited_by_count
        )

    def _institutions(self) -> tuple[str, ...]:
        places = (place.name for one in self.authorships for place in one.institutions)
        return tuple(dict.fromkeys(filter(None, places)))

    def _abstract(self) -> str:
        index = self.abstract_inverted_index
        placed = sorted((place, word) for word, places in index.items() for place in places)
        return " ".join(word for _, word in placed)
