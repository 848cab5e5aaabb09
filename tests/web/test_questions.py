"""Questions in the web app and its API."""

from bs4 import BeautifulSoup


def test_an_answer_leads_to_its_passage_and_takes_a_further_question(client, reader, tides):
    assert 'action="/ask"' in client.page(f"/paper/{tides}").text
    assert 'action="/ask"' in client.page("/library").text
    question = "Which <b>harmonics</b> are fitted?"
    page = BeautifulSoup(client.page("/ask", q=question, paper=tides).text, "html.parser")
    assert page.h1.text == question
    assert page.select_one("#passage-1 mark").text.startswith("We fit the harmonics")
    assert page.select_one("#passage-1 a")["href"] == f"/paper/{tides}#paragraph-3"
    kept = page.select("form[action='/ask'] input[type=hidden]")
    values = {field["name"]: field["value"] for field in kept}
    assert values == {"paper": tides, "earlier": question}
    further = client.read("ask", q="Where are they, and why is that?", **values)
    assert further["evidence"][0]["paragraph"] == 2


def test_an_outsider_cannot_ask_a_file(client, reader, tides, tmp_path):
    file = tmp_path / "2410.00001v1/main.tex"
    assert file.exists()
    client.page("/api/ask", 404, q="What is fitted?", paper=str(file))
