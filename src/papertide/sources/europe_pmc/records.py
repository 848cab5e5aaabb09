"""The records of Europe PMC, as far as Papertide reads them."""

import re
from typing import Annotated

from pydantic import AliasPath, BeforeValidator, Field

from papertide.core.errors import InputError
from papertide.core.formats import first_day, json_list
from papertide.core.records.base import Text
from papertide.core.records.paper import Paper, doi
from papertide.sources.json_models import JsonModel
from papertide.sources.markup import abstract_lines, plain_text
from papertide.sources.metadata import abstract_of
from papertide.sources.names import full_name

PMID_PREFIX = "pmid:"
_NOTICE = re.compile(r"erratum|correction|retraction|expression of concern", re.IGNORECASE)
_ADDRESS = re.compile(r"(?:Electronic address: )?\S+@\S+")
_VERSIONS = ("Preprint in", "Preprint of")


class _Place(JsonModel):
    affiliation: Text = ""


class _Author(JsonModel):
    given: Text = Field(default="", alias="firstName")
    family: Text = Field(default="", alias="lastName")
    group: Text = Field(default="", alias="collectiveName")
    places: tuple[_Place, ...] = Field(
        default=(), validation_alias=AliasPath("authorAffiliationDetailsList", "authorAffiliation")
    )


class _Link(JsonModel):
    id: Text = ""
    source: Text = ""
    type: Text = ""


class EuropePmcRecord(JsonModel):
    id: Text
    source: Text
    doi: Text = ""
    pmcid: Text = ""
    is_open: Text = Field(default="", alias="isOpenAccess")
    title: Text = ""
    abstract: str = Field(default="", alias="abstractText")
    published: Text = Field(default="", alias="firstPublicationDate")
    indexed: Text = Field(default="", alias="firstIndexDate")
    journal: Text = Field(default="", validation_alias=AliasPath("journalInfo", "journal", "title"))
    authors: tuple[_Author, ...] = Field(
        default=(), validation_alias=AliasPath("authorList", "author")
    )
    types: Annotated[tuple[Text, ...], BeforeValidator(json_list)] = Field(
        default=(), validation_alias=AliasPath("pubTypeList", "pubType")
    )
    links: tuple[_Link, ...] = Field(
        default=(), validation_alias=AliasPath("commentCorrectionList", "commentCorrection")
    )

    @property
    def name(self) -> tuple[str, str]:
        return self.source, self.id

    @property
    def other_version(self) -> tuple[str, str] | None:
        """The name of an article's preprint, or of a preprint's article."""
        return next(((one.source, one.id) for one in self.links if one.type in _VERSIONS), None)

    @property
    def is_preprint(self) -> bool:
        return self.source == "PPR"

    @property
    def is_notice(self) -> bool:
        return any(map(_NOTICE.search, self.types))

    def paper(self, other_doi: str = "") -> Paper:
        """With the DOI of its other version, it has the preprint's id and the article's DOI."""
        if not (title := plain_text(self.title).removesuffix(".")):
            raise InputError("it has no title")
        own, other = doi(self.doi) or "", doi(other_doi) or ""
        preprint, article = (own, other) if self.is_preprint else (other, own)
        unnamed = f"{PMID_PREFIX}{self.id}" if self.source == "MED" else self.id
        places = (place.affiliation for author in self.authors for place in author.places)
        days = filter(None, map(first_day, (self.published, self.indexed)))
        return Paper(
            id=preprint or own or unnamed,
            title=title,
            abstract=abstract_of(abstract_lines(self.abstract), title),
            authors=tuple(
                filter(
                    None, (one.group or full_name(one.given, one.family) for one in self.authors)
                )
            ),
            date=min(days, default=None),
            source="europepmc",
            doi=article or own,
            url=f"https://europepmc.org/article/{self.source}/{self.id}",
            venue="" if self.is_preprint else self.journal.partition(" : ")[0],
            institutions=tuple(
                dict.fromkeys(filter(None, (_ADDRESS.sub("", one).strip(" .") for one in places)))
            ),
        )
