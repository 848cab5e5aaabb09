"""PDFs that are sent from a paper's page or from the Library."""

import html
import re

import pytest

from papertide.frontends.web.uploads import LARGEST_UPLOAD

LINE = "We measure the height of the water at the pier on every day of the year."


@pytest.fixture
def pdf(make_pdf):
    def make(title):
        lines = [(72, 130 + 12 * row, LINE) for row in range(8)]
        return {"file": ("cubic.pdf", make_pdf([(72, 72, title, 12, "bold"), *lines]))}

    return make


def test_a_papers_page_takes_its_pdf_refuses_another_and_removes_it(client, reader, shown, pdf):
    paper = reader.report(shown[0]).paper
    page, form = f"/paper/{paper.id}", {"paper": paper.id}
    assert f'value="{paper.id}"' in client.page(page).text.partition('"/do/read"')[2][:200]
    refused = client.post("/api/read", data=form, files=pdf("Notes on the pier"))
    assert "not this paper" in refused.json()["error"]
    assert LINE in client.post("/do/read", data=form, files=pdf(paper.title)).text
    assert (reader.reading_list(), reader.stored_report(paper.id).basis) == ([paper], "pdf")
    after = client.post("/do/remove-text", data=form, headers={"referer": page}).text
    assert "Removed the PDF" in after and LINE not in after


@pytest.mark.parametrize("path", ["/do/read", "/api/read", "/api/start"])
def test_an_oversized_upload_is_told_the_limit(client, reader, path):
    claimed = {
        "content-length": str(LARGEST_UPLOAD + 1),
        "content-type": "multipart/form-data; boundary=b",
    }
    refused = client.post(path, content=b"--b--", headers=claimed)
    assert refused.status_code == 413
    assert "The limit is 100 MB" in refused.text
    assert ("json" if "api" in path else "html") in refused.headers["content-type"]


def test_a_table_that_cannot_be_read_is_shown_as_a_picture(client, reader, make_pdf):
    page = [(72, 72, "Ranges of tides", 16), (72, 100, "1 Introduction", 12, "bold")]
    page += [(72, 130 + 12 * row, LINE) for row in range(8)]
    page += [(72, 300, "Table 1: Ranges.", 9), (225, 320, "Spring tide")]
    rows = [("Port", "Low", "High"), ("Brest", "1.1", "7.5"), ("Dover", "0.8", "6.7")]
    for place, row in enumerate(rows):
        page += [(x, 332 + 12 * place, cell) for x, cell in zip((90, 210, 260), row, strict=True)]
    shown = client.post("/do/read", files={"file": ("a.pdf", make_pdf(page))}).text
    source = html.unescape(re.search(r'<img src="([^"]+)"[^>]+as it is printed', shown)[1])
    assert "<td>Brest" not in shown
    assert client.page(source).headers["content-type"] == "image/png"
