"""However a paper is named, it has one id."""

from hypothesis import given
from hypothesis import strategies as st

from papertide.core.records.paper import Paper, arxiv_reference, normal_id, title_id

arxiv_ids = st.from_regex(
    r"[0-2][0-9](0[1-9]|1[0-2])\.[0-9]{4,5}|(hep-th|math|astro-ph|cs)/[0-9]{7}", fullmatch=True
)
dois = st.from_regex(r"10\.[2-5][0-9]{3}/[a-z0-9]{1,8}([-./_][a-z0-9]{1,8}){0,3}", fullmatch=True)
ARXIV_SPELLINGS = (
    "{}",
    " {}\n",
    "arXiv:{}",
    "ARXIV: {} [cs.CL]",
    "https://arxiv.org/abs/{}?context=cs",
    "http://export.arxiv.org/pdf/{}.pdf",
    "https://doi.org/10.48550/arXiv.{}",
    "oai:arXiv.org:{}",
)
DOI_SPELLINGS = ("{}", "doi:{}", "https://doi.org/{}", "(see DOI {}).", "https://dx.doi.org/{}?x=1")


@given(arxiv_ids, st.none() | st.integers(1, 999), st.sampled_from(ARXIV_SPELLINGS))
def test_every_spelling_of_an_arxiv_id(paper_id, version, spelling):
    typed = spelling.format(f"{paper_id}v{version}" if version else paper_id)
    assert arxiv_reference(typed) == (paper_id, version)
    assert normal_id(typed) == paper_id


@given(dois, st.sampled_from(DOI_SPELLINGS), st.sampled_from([str.lower, str.upper]))
def test_every_spelling_of_a_doi(doi, spelling, case):
    assert normal_id(spelling.format(case(doi))) == doi


@given(arxiv_ids | dois)
def test_a_papers_link_names_it(paper_id):
    assert normal_id(Paper(paper_id, "Tides").link) == paper_id


@given(
    st.text() | st.tuples(arxiv_ids | dois, st.text(".,;() v1\0\u200b", max_size=4)).map("".join)
)
def test_an_id_is_printable_and_normal_already(typed):
    paper_id = normal_id(typed)
    assert normal_id(paper_id) == paper_id
    assert "\0" not in paper_id


@given(st.lists(st.text("abcdeéü12", min_size=1), min_size=1), st.sampled_from([" - ", ": ", "\n"]))
def test_a_titles_id_ignores_case_and_punctuation_but_not_words(words, gap):
    title = " ".join(words)
    assert title_id(gap.join(words).upper() + ".") == title_id(title) != title_id(title + " again")
