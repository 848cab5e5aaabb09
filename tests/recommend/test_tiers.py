from world import Life, on, papers_of

from papertide.core.config import DigestSettings
from papertide.core.records.events import Feedback


def tiers(life):
    """On a day with 24 papers of the reader's subject."""
    life.settings = DigestSettings()
    day = papers_of(20) + [paper for day in range(21, 24) for paper in on("codes", day)]
    return [entry.tier for entry in life.ranking(day).entries()]


def test_high_stays_in_the_upper_half_however_much_is_picked():
    life = Life("surface codes")
    for day in range(8):
        life.tell(Feedback(selected=tuple(paper.id for paper in on("codes", day))))
    found = tiers(life)
    assert len(found) == 20
    assert 0 < found.count("high_relevant") < 10
    assert found[-1] == "edge_relevant"


def test_less_is_high_for_a_reader_who_seldom_picks():
    life = Life("surface codes and fast radio bursts")
    life.live("codes", days=4)
    busy = tiers(life).count("high_relevant")
    quiet_days = [day.replace(month=5) for day in life.profile.active_days]
    quiet_days += [day.replace(month=6) for day in quiet_days]
    life.profile = life.profile.replace(active_days=tuple(quiet_days))
    assert tiers(life).count("high_relevant") < busy
