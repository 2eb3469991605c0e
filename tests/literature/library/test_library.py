import random
from concurrent.futures import ThreadPoolExecutor

import pytest

from picoline.core.errors import InputError, NotFoundError
from picoline.core.ports.articles import Article
from picoline.core.storage import Records
from picoline.literature.library.service import Library
from picoline.wiring import App

TITLE = "Inhaled budesonide for night cough in children"


def article(pmid=None, title=TITLE, year="2020", **fields):
    return Article(pmid=pmid, title=title, publication_date=year, **fields)


def numbered(numbers):
    return [article(str(n), f"{TITLE} {n}") for n in numbers]


@pytest.fixture
def library():
    return App().library


@pytest.fixture(params=["local", "cloud"])
def any_library(request, home):
    if request.param == "cloud":
        request.getfixturevalue("cloud_env")
    return App().library


@pytest.mark.parametrize(
    ("one", "other"),
    [
        (article("7"), article("7", year=None)),
        (article(doi="10.1000/AB<1>", year=None), article(doi="https://doi.org/10.1000/ab%3C1%3E")),
        (article("7"), article(title="[Inhaled <i>Budésonide</i> for night-cough in children].")),
        (article("7"), article(title=f"RETRACTED: {TITLE}", doi="10.1000/a")),
        (article("7", doi="10.1000/a"), article("7", doi="10.1000/b")),
        (article(title="Editorial", journal="Gut"), article(title="Editorial", journal="Gut")),
    ],
)
def test_the_same_article_is_held_once(library, one, other):
    result = library.add("p", [one, other], source="test")
    assert (result.added, result.duplicates, result.warnings, library.count("p")) == (1, 1, [], 1)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        (article("7"), article("8")),
        (article("7", doi="10.1000/a"), article("8", doi="10.1000/a")),
        (article(doi="10.1000/a"), article(doi="10.1000/b")),
        (article(), article(year="2021")),
        (article("7", "Letter to the Editor"), article(title="Letter to the editor")),
        (article(title="Editorial", journal="Gut"), article(title="Editorial", journal="Heart")),
        (article(title="Survival in HER2+ cancer"), article(title="Survival in HER2- cancer")),
    ],
)
def test_different_articles_stay_apart_even_when_added_twice(library, one, other):
    assert library.add("p", [one, other], source="test").added == 2
    assert library.add("p", [other, one], source="test").added == 0
    assert list(library.all("p")) == [one, other]


def test_a_duplicate_fills_gaps_and_a_retraction_sticks(library):
    library.add("p", [article(journal="Gut", abstract="Cough fe")], source="a")
    newcomer = article("7", year="2020-03", journal="Other", abstract="Cough fell.", retracted=True)
    library.add("p", [newcomer, article("7")], source="b")
    assert library.by_pmids("p", ["8", "7"]) == [None, newcomer.model_copy(update={"journal": "Gut"})]


def test_a_record_with_both_identifiers_joins_two_entries(any_library):
    halves = [article("7", year=None), article(doi="10.1000/a", retracted=True)]
    any_library.add("p", halves, source="a")
    cursor = list(any_library.changes("p"))[-1].cursor
    any_library.add("p", [article("7", doi="10.1000/a"), *halves], source="b")
    whole = article("7", doi="10.1000/a", retracted=True)
    assert (list(any_library.all("p")), any_library.count("p")) == ([whole], 1)
    changed = {change.id: change.article for change in any_library.changes("p", cursor)}
    assert changed == {"0000000001": whole, "0000000002": None}


def test_a_merge_across_unlike_titles_is_told(library):
    pair = [article(doi="10.1000/suppl"), article(title="Gout among sailors", doi="10.1000/suppl")]
    (warning,) = library.add("p", pair, source="test").warnings
    assert "Gout among sailors" in warning


def test_the_feed_resumes_from_any_cursor(any_library):
    any_library.add("p", numbered(range(1, 4)), source="a")
    any_library.remove("p", "0000000002")
    any_library.add("p", numbered(range(1, 6)), source="b")
    feed = list(any_library.changes("p", None))
    assert [int(change.id) for change in feed] == [1, 2, 3, 2, 4, 5, 6]
    assert [change.cursor for change in feed] == sorted({change.cursor for change in feed})
    for place, change in enumerate(feed, start=1):
        assert list(any_library.changes("p", change.cursor)) == feed[place:]
    assert [(log.source, log.read, log.added, log.duplicates) for log in any_library.imports("p")] == [
        ("a", 3, 3, 0),
        ("b", 5, 3, 2),
    ]


def test_counting_and_an_idle_feed_cost_one_read_each(library):
    library.add("p", numbered(range(1, 4)), source="a")
    cursor, store, calls = list(library.changes("p"))[-1].cursor, App().store, []

    class Counting:
        def __getattr__(self, name):
            calls.append(name)
            return getattr(store, name)

    watched = Library(Records(Counting()))
    assert (watched.count("p"), list(watched.changes("p", cursor)), calls) == (3, [], ["get", "page"])


def test_overlapping_adds_at_once_lose_and_double_nothing(any_library):
    def add(start):
        return any_library.add("p", numbered(range(start, start + 30)), source="test").added

    with ThreadPoolExecutor(4) as pool:
        assert sum(pool.map(add, (1, 11, 21, 31))) == any_library.count("p") == 60
    assert sorted(int(change.article.pmid) for change in any_library.changes("p")) == list(range(1, 61))


def test_long_articles_are_spread_over_commits_and_an_oversized_one_is_named(any_library):
    noise = random.Random(0)
    long = [article(str(n), abstract=noise.randbytes(100_000).hex()) for n in range(1, 46)]
    result = any_library.add("p", [article("99", abstract="x" * 900_000), *long], source="test")
    assert (result.added, "PMID 99" in result.warnings[0]) == (45, True)
    assert list(any_library.all("p")) == long


def test_what_came_before_a_failure_is_kept_and_said(library):
    def failing():
        yield from numbered(range(1, 504))
        raise InputError("Cut off.")

    with pytest.raises(InputError, match=r"Cut off\. .* 503 added"):
        library.add("p", failing(), source="test")
    assert (library.count("p"), library.imports("p")[0].finished) == (503, False)


def test_projects_do_not_share_articles(library):
    library.add("p", [article("7")], source="test")
    assert (library.count("q"), library.get_many("q", ["0000000001"])) == (0, [None])
    with pytest.raises(NotFoundError):
        library.remove("q", "0000000001")
