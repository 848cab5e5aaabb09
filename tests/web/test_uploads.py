"""PDFs that are sent from a paper's page or from the Library."""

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
