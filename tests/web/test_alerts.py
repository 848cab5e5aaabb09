from catalogue_servers import CrossrefServer, EuropePmcServer
from routine import online as online
from web.test_forms import Tab


def test_journals_and_alerts_are_followed_from_the_pages(online, library, client):
    CrossrefServer(online).add_journal("Tides & <Moons>", "1234-5679")
    EuropePmcServer(online)
    Tab(client, "/welcome").press("form.fields button", about="surface codes", journals="1234-5679")
    added = Tab(client, "/profile").press("#alert-add", value="sepsis", detail="europepmc")
    assert "Following the alert “sepsis” (query at Europe PMC)" in added.notice
    assert "Tides & <Moons>" in added.page.select_one("#journal .chips").text
    assert "Removed the journal" in added.press("#journal .chips button").notice
    assert [one.key for one in library.reader().profile().subscriptions] == ["europepmc:sepsis"]
