"""The pages are model-written, and their people invented."""

import pytest

from papertide.core.errors import InputError, ServiceError
from papertide.sources.pages import read_page

HOME = """<html><head><title>Home | Ada Quill</title><script>I study cookies</script></head><body>
<ul><li><a href="#r">Research</a><li><a href="#t">Teaching</a></ul>
<p>I am an assistant professor at the University of Tidewater, where I study eel migration.
I received my PhD from Old Harbour University, working on kelp.
If you are interested in joining, please write.</p>
<h2>Research interests</h2><ul><li>Otolith chemistry</li><li>Acoustic telemetry</li></ul>
<h2>Teaching</h2><p>We focus on basic statistics.</p>
<h2>Selected publications</h2><h3>2025</h3><ul>
<li>A. Quill, B. Reed. How eels find the sea. <i>Journal of Tides and Eels</i>, 2025.
<a href="https://arxiv.org/abs/2501.00010v2">[preprint]</a>
<li><b>Counting Glass Eels at Night</b><br>Ada Quill, Bo Reed<br><a href="https://doi.org/10.1234/b">DOI</a>
</ul><footer>Our research is hosted by Pages Inc.</footer></body></html>"""

MARKDOWN = """# Dr. Ada Quill

Lecturer, University of Tidewater. I study eel migration.

Research interests:
- Otolith chemistry
- Acoustic telemetry

## Papers
1. Quill, A., & Reed, B. (2025). How eels find the sea. arXiv:2501.00010
2. [Counting Glass Eels at Night](https://doi.org/10.1234/b), with Bo Reed

## Hobbies
I am interested in sailing.
"""

SCHOLAR = """<html><div id="gsc_prf_in">Ada Quill</div>
<div class="gsc_prf_il">Professor, <a>University of Tidewater</a></div>
<div class="gsc_prf_il">Verified email at example.org</div>
<div id="gsc_prf_int"><a>eels</a><a>fish ecology</a></div><form><table>
<tr><td><a class="gsc_a_at" href="/c?1">How eels find the sea</a><div>A Quill</div>
<div>arXiv preprint arXiv:2501.00010</div></td></tr>
<tr><td><a class="gsc_a_at">Glass eels</a></td><td>2024</td></tr></table></form></html>"""

DBLP = """<html><title>dblp: Ada Quill</title><ul>
<li><nav><ul><li><a href="https://arxiv.org/abs/2501.00010">view</a></li></ul></nav>
<cite>Ada Quill: <span class="title">How eels find the sea.</span></cite></li>
<li><cite><span class="title">Glass eels.</span> Tides 2024</cite></li></ul></html>"""

ARXIV = """<html><h1>Ada Quill's articles on arXiv</h1><dl>
<dt><a href="/abs/2501.00010">arXiv:2501.00010</a></dt>
<dd><div class="list-title"><span>Title:</span> How eels find the sea</div></dd>
<dt><a href="/abs/2401.00020">arXiv:2401.00020</a></dt>
<dd><div class="list-title"><span>Title:</span> Glass eels</div></dd></dl></html>"""


@pytest.mark.parametrize("text", [HOME, MARKDOWN], ids=["html", "markdown"])
def test_a_home_page(server, http, saved, text):
    server.on("/~ada", text)
    page = read_page(http, f"{server.url}/~ada")
    assert (page.name, page.institutions) == ("Ada Quill", ("University of Tidewater",))
    assert page.interests == "I study eel migration. Otolith chemistry; Acoustic telemetry."
    assert {paper.id: paper.title for paper in page.papers} == {
        "2501.00010": "How eels find the sea",
        "10.1234/b": "Counting Glass Eels at Night",
    }
    assert read_page(http, str(saved("page", text.encode("utf-16")))) == page


@pytest.mark.parametrize("text", [SCHOLAR, DBLP, ARXIV], ids=["scholar", "dblp", "arxiv"])
def test_a_profile_page(http, saved, text):
    page = read_page(http, str(saved("page.html", text)))
    assert page.name == "Ada Quill"
    assert [paper.title for paper in page.papers] == ["How eels find the sea", "Glass eels"]
    assert page.papers[0].id == "2501.00010"


def test_scholar_keywords_and_affiliation(http, saved):
    page = read_page(http, str(saved("page.html", SCHOLAR)))
    assert page.interests == "eels; fish ecology."
    assert page.institutions == ("University of Tidewater",)


def test_unclosed_tags_may_nest_deeply(http, saved):
    page = read_page(http, str(saved("page.html", "<div><b>" * 600 + "I work on eels.")))
    assert page.interests == "I work on eels."


def test_pages_that_cannot_be_read(server, http, saved, tmp_path):
    with pytest.raises(ServiceError, match="404"):
        read_page(http, f"{server.url}/gone")
    causes = {
        tmp_path / "nowhere": "Cannot read",
        saved("app.html", "<html><script>draw()</script></html>"): "has no text",
        saved("cv.pdf", "%PDF-1.7"): "is a PDF",
        saved("huge.html", "<p>" * 400_000): "limit",
    }
    for path, cause in causes.items():
        with pytest.raises(InputError, match=cause):
            read_page(http, str(path))
