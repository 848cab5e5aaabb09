import pytest
from world import SUBJECTS, WORDS_ALONE, on

from papertide.core.records.paper import Paper
from papertide.nlp.group_names import names_for
from papertide.nlp.subjects import shared_subjects, subjects_of, unlike
from papertide.recommend.profile.coldstart import StartSource, cold_start


def titled(*titles, abstract=""):
    return [Paper(f"local:{number}", title, abstract) for number, title in enumerate(titles)]


def directions(papers):
    return cold_start([StartSource("library", papers=papers)], WORDS_ALONE).directions


def subjects(title, abstract=""):
    return [topic.name for topic in subjects_of(Paper("1", title, abstract)).values()]


def test_subjects_are_whole_topics():
    abstract = r"We find a billion $M_\odot$ in a supermassive black hole, at high $T_c$."
    assert subjects("Two Groups Of Neutron Stars", abstract) == [
        "neutron stars",
        "supermassive black holes",
    ]


def test_a_stop_word_may_be_part_of_a_topic():
    papers = titled("Losses in a Quantum Well", "On Quantum Wells", "A Quantum Well for Light")
    assert names_for(papers, [], WORDS_ALONE)[0] == "quantum well"


def test_a_paper_may_define_a_topic_that_the_vocabulary_lacks():
    assert subjects("A trial", "Sheep had ovine footrot scores (OFS).") == ["ovine footrot scores"]


def test_two_letters_are_not_guessed_to_be_another_fields_abbreviation():
    papers = titled("Rats lack IL", "Mice make IL", "IL in hamsters")
    assert "imitation learning" not in names_for(papers, [], WORDS_ALONE)


def test_a_name_is_whole_and_written_out():
    papers = titled(
        "Retrieval-Augmented Generation for Law",
        "Cheaper RAG for Medicine",
        "When RAG Fails",
        "Attacks on Retrieval-Augmented Generation",
    )
    assert names_for(papers, [], WORDS_ALONE)[0] == "retrieval-augmented generation"


def test_titles_vouch_for_a_subject_outside_the_vocabulary():
    papers = titled("Ovine Footrot in Wales", "A Vaccine against Ovine Footrot", "On Ovine Footrot")
    assert names_for(papers, [], WORDS_ALONE)[0] == "ovine footrot"
    assert shared_subjects(papers, [], 3) == ["ovine footrot"]


def test_forms_of_one_word_are_named_once():
    phrases = ["superconductivity", "superconductors", "LLMs", "spin liquid"]
    assert unlike(phrases, 3, ["large language models"]) == ["superconductivity", "spin liquid"]


def test_a_library_of_one_field_is_divided_into_its_subjects():
    things = ["nanowires"] * 12 + ["quantum wells"] * 10
    titles = (f"Photoluminescence of {thing} in sample {n}" for n, thing in enumerate(things))
    first, second = directions(titled(*titles))
    assert first.name.endswith("nanowires")
    assert second.name.endswith("quantum wells")


def test_a_library_on_one_subject_stays_whole():
    papers = [paper for day in range(6) for paper in on("glaciers", day)]
    assert [one.name for one in directions(papers)] == [SUBJECTS["glaciers"][1]]


def test_two_close_papers_are_a_subject_of_their_own():
    found = directions(on("glaciers", 0) + on("proteins", 0)[:2])
    assert [one.name for one in found] == ["glacier melt", "protein folding"]


@pytest.mark.parametrize(("alike", "count"), [(3, 2), (6, 1)])
def test_a_lone_paper_is_a_subject_only_among_a_handful(alike, count):
    assert len(directions(on("glaciers", 0)[:alike] + on("markets", 0)[:1])) == count
