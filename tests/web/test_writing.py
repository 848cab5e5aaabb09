"""The comparison and the search for a draft in the web app."""

from bs4 import BeautifulSoup

DRAFT = "Our <b>secret</b> decoder for surface codes lowers the logical error rate of each qubit."


def parsed(response):
    return BeautifulSoup(response.text, "html.parser")


def test_ticked_papers_are_compared_and_each_cell_leads_to_its_quote(client, reader, shown, tides):
    for paper in (tides, shown[0]):
        client.do("report", paper=paper)
    ticks = parsed(client.page("/library")).select("input[form=compare][name=paper]")
    papers = [tick["value"] for tick in ticks]
    assert papers == [shown[0], tides]
    question = "Which <i>harmonics</i> are fitted?"
    page = parsed(client.page("/compare", paper=papers, ask=question))
    assert page.select("thead th")[-1].text == question
    cell = page.select("td")[-1]
    assert "We fit the harmonics" in cell.text
    assert cell.a["href"] == f"/paper/{tides}#paragraph-3"
    export = client.page(page.find("a", string="CSV")["href"])
    assert question in export.text.splitlines()[0]
    assert client.read("compare", paper=papers)["rows"][0]["abstract_only"]


def test_an_outsider_cannot_compare_a_file_or_send_its_name_as_a_draft(
    client, reader, tides, tmp_path
):
    file = tmp_path / "2410.00001v1/main.tex"
    client.page("/api/compare", 404, paper=str(file))
    assert "Ports want" not in client.post("/related", data={"text": str(file)}).text


def test_what_is_found_for_a_draft_is_shown_to_its_reader_alone(client, library, reader):
    response = client.post("/related", files={"file": ("draft.md", DRAFT.encode())})
    page = parsed(response)
    assert page.blockquote.text == DRAFT
    assert len(page.select("article pre")) == 3
    assert client.page(f"{response.url.path}/bibtex").text.count("@misc") == 3
    library.start("fast radio bursts", name="Bo")
    assert "secret" not in client.page(response.url.path, 404, reader="Bo").text
