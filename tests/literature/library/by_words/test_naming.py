import pytest

from picoline.core.errors import InputError

SICI = "10.1002/(SICI)1097-0258(19980430)17:8<857::AID-SIM777>3.0.CO;2-E"
PAPERS = [
    {"title": "Gout and diet in the old", "abstract": "As Alder found in 2019, aspirin is not warfarin."},
    {
        "title": "Colchicine or placebo (COLD-2): is less more?",
        "authors": ["Birch López, B", "Alder, John A"],
        "publication_date": "2019",
        "doi": "10.1016/S0140-6736(19)30183-5",
    },
    {
        "title": "[Treatment of gout in practice].",
        "vernacular_title": "Léčba dny v praxi",
        "authors": ["Alder, John A", "Nováková, Jana"],
        "publication_date": "2019-11",
        "doi": "10.1000/abc.12",
    },
    {
        "title": "Aspirin, not warfarin",
        "authors": ["van der Berg, J"],
        "publication_date": "2020",
        "doi": SICI,
    },
    {"title": "Gout", "authors": ["Dvořák, Petr", "Gout Study Group"], "publication_date": "2019"},
    {"title": "Steroids do NOT help AND may harm", "authors": ["Berg, K. de"], "publication_date": "2020"},
    {
        "title": "TNF-α in non-small cell lung cancer: a cohort",
        "authors": ["O'Brien, T"],
        "publication_date": "2001",
    },
    {"title": "Why NOT rest", "authors": ["Alder, John A"], "publication_date": "2018", "doi": "10.1000/abc"},
]


@pytest.fixture
def papers(shelf):
    shelf.add(*PAPERS)
    return shelf


@pytest.mark.parametrize(
    ("typed", "read_as", "order"),
    [
        ("10.1000/abc.12", "doi", [3]),
        (" DOI: 10.1000/ABC.12. ", "doi", [3]),
        ("https://dx.doi.org/10.1000%2Fabc.12?via=mail", "doi", [3]),
        ("https://journals.example/doi/10.1000/abc.12/full#results", "doi", [3]),
        ("https://preprints.example/content/10.1000/abc.12v2.full.pdf", "doi", [3]),
        ("doi:10.1016/s0140-6736(19)30183-5", "doi", [2]),
        ("(10.1016/S0140-6736(19)30183-5)", "doi", [2]),
        (SICI, "doi", [4]),
        ("10.1000/abc.12,10.1000/abc", "doi", [3, 8]),
        ("Alder JA. Some title. Lancet. 2019;1:2. doi: 10.1000/abc.12.", "doi", [3]),
        ("https://doi.org/10.1000/abc.13", "doi", []),
        ("10.1000/abc/def", "doi", []),
        ("7", "pmid", [7]),
        ("PMID: 4", "pmid", [4]),
        ("pmid4", "pmid", [4]),
        ("https://pubmed.ncbi.nlm.nih.gov/4/?from=gout", "pmid", [4]),
        ("www.ncbi.nlm.nih.gov/pubmed/4", "pmid", [4]),
        ("PMID 99", "pmid", []),
        ("Colchicine or placebo (COLD-2): is less more?", "title", [2]),
        ("[Treatment of gout in practice].", "title", [3]),
        ("Aspirin, not warfarin. [Review] [12 refs]", "title", [4]),
        ("Lecba dny v praxi", "title", [3]),
        ("Aspirin, not warfarin.", "title", [4]),
        ("ASPIRIN, NOT WARFARIN", "title", [4]),
        ("Steroids do NOT help AND may harm", "title", [6]),
        ("Why NOT rest", "title", [8]),
        ("TNF-alpha in <i>nonsmall</i> cell lung cancer - a cohort", "title", [7]),
        ("TNF-α in non-small cell lung cancer", "title", [7]),
        ("Birch B. Colchicine or placebo (COLD-2): is less more? Lancet. 2019;1:2.", "title", [2]),
        ("van der Berg J. Aspirin, not warfarin. Lancet. 2020;1:2.", "title", [4]),
        ("12. Dvořák, P., & Gout Study Group. (2019). Gout. Lancet, 1(2), 3-4.", "title", [5]),
        ("O'Brien, T. (2001) 'TNF-α in non-small cell lung cancer: a cohort', Gut, 3, p. 6.", "title", [7]),
        ("K. de Berg, Steroids do NOT help AND may harm, Gut, vol. 3, 2020.", "title", [6]),
        ("Alder 2019", "author_year", [3, 2, 1]),
        ("Alder et al. 2019", "author_year", [3, 2]),
        ("(Alder et al., 2019a)", "author_year", [3, 2]),
        ("Alder, J. A. (2018)", "author_year", [8]),
        ("Alder & Novakova 2019", "author_year", [3]),
        ("van der Berg, 2020", "author_year", [4, 6]),
        ("de Berg K 2020", "author_year", [6, 4]),
        ("Birch 2019", "author_year", [2]),
        ("dvorak 2019", "author_year", [5]),
        ("Dvořák a kol. 2019", "author_year", [5]),
        ("O’Brien 2001", "author_year", [7]),
    ],
)
def test_what_names_a_paper_finds_it_first(papers, typed, read_as, order):
    found = papers.search(typed)
    assert (found.read_as, papers.order(typed), found.count) == (read_as, order, len(order))
    assert found.reading.startswith("Read as a")


@pytest.mark.parametrize(
    ("query", "hits"),
    [
        ("aspirin NOT warfarin", []),
        ("gout[ti]", [1, 3, 5]),
        ("gout 2019", [1, 3, 5]),
        ("Elm P. Gout. Lancet. 2019;1:2.", []),
        ("Dvořák P. Gout. Lancet. 2011;1:2.", []),
        ("dvorak 2019 NOT gout", []),
        ("gout AND hasabstract", [1]),
        ("2019", [1, 2, 3, 5]),
        ("alder AND 2019", [1, 2, 3]),
        ("alder[au] 2019[dp]", [2, 3]),
        ("gout[ti] NOT 10.1000/abc.12[doi]", [1, 5]),
        ("gout and diet in the old NOT aspirin", []),
    ],
)
def test_a_query_stays_a_query(papers, query, hits):
    assert (papers.search(query).read_as, papers.hits(query)) == ("query", hits)


def test_a_topic_that_is_also_a_title_loses_no_hit(papers):
    assert (papers.order("gout")[0], papers.hits("gout")) == (5, [1, 3, 5])
    assert papers.search("gout").reading == "Read as a title. The other articles match it as a PubMed query."


def test_a_title_is_not_blamed_for_its_syntax_but_a_query_is(papers):
    assert papers.search("[Treatment of gout in practice].").warnings == []
    with pytest.raises(InputError):
        papers.search("gout AND OR diet")


@pytest.mark.parametrize(
    ("sort", "order"),
    [
        ("best", [1, 2, 3, 4, 5, 6, 7, 8]),
        ("newest", [4, 6, 3, 2, 5, 8, 7, 1]),
        ("oldest", [7, 8, 2, 5, 3, 4, 6, 1]),
        ("author", [8, 3, 6, 2, 5, 7, 4, 1]),
        ("title", [4, 2, 5, 1, 6, 7, 3, 8]),
    ],
)
def test_the_library_is_sorted_and_paged_with_missing_values_last(papers, sort, order):
    search = papers.app.library_search
    pages = [search.search(papers.project_id, None, 3, offset, sort) for offset in (0, 3, 6)]
    assert [int(hit.id) for page in pages for hit in page.articles] == order
    assert {page.count for page in pages} == {8}
    assert [int(each.pmid) for each in search.every(papers.project_id, None, sort)[1]] == order


def test_hits_are_sorted_too(papers):
    found = papers.app.library_search.search(papers.project_id, "gout[ti]", 2, 0, "newest")
    assert (found.count, [hit.pmid for hit in found.articles]) == (3, ["3", "5"])


def test_an_article_is_found_by_the_title_doi_and_pmid_of_any_of_its_records(shelf):
    shelf.add(PAPERS[1], PAPERS[3])
    shelf.app.library.merge(shelf.project_id, "0000000001", "0000000002")
    names = [paper[name] for paper in (PAPERS[1], PAPERS[3]) for name in ("title", "doi")]
    for typed in [*names, "PMID 1", "PMID 2"]:
        assert [int(hit.id) for hit in shelf.search(typed).articles] == [1], typed
