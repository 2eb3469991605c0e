import pytest

from picoline.core.errors import InputError, NotFoundError, ServiceError
from picoline.literature.runs.checks import check_known, count_lines
from picoline.literature.runs.strategy_choice import Chosen
from picoline.search.syntax.tree import And, Limit, Line, Ref, Strategy, term
from tests.doubles.small_pubmed import STRATEGY


@pytest.fixture(params=["pubmed", "library"])
def database(request, app, project, pubmed):
    if request.param == "library":
        app.library.add(project.id, pubmed.articles.values(), source="gout.ris")
        pubmed.fail()
    return app.searchable(request.param, project.id)


@pytest.fixture
def chosen(app, project):
    app.strategies.paste(project, STRATEGY)
    return app.strategy_chooser.choose(project)


def blamed(reply):
    return {paper.pmid: [(loss.line, loss.reason) for loss in paper.lost_by] for paper in reply.papers}


def test_each_line_is_counted(chosen, database):
    assert [line.count for line in count_lines(chosen, database).lines] == [4, 3, 1, 3, 2]


def test_pubmeds_warning_stands_at_its_line(app, project, pubmed, chosen):
    pubmed.not_found = ["podagra"]
    lines = count_lines(chosen, app.searchable("pubmed", project.id)).lines
    assert ["podagra" in " ".join(line.warnings) for line in lines] == [True, False, False, True, True]


def test_each_lost_paper_names_every_line_that_loses_it(chosen, database, pubmed):
    reply = check_known(
        chosen, database, ["PMID: 1", "003", "4", "https://pubmed.ncbi.nlm.nih.gov/5/", "99", "1"]
    )
    assert [paper.outcome for paper in reply.papers] == ["found", "lost", "lost", "lost", "unknown"]
    assert blamed(reply) == {
        "1": [],
        "3": [(2, "not_matched")],
        "4": [(3, "removed_by_not")],
        "5": [(1, "not_matched"), (2, "not_matched")],
        "99": [],
    }
    assert len(pubmed.calls) <= 6


def test_in_a_query_of_one_line_the_part_is_blamed(app, project, database):
    chosen = app.strategy_chooser.choose(project, query="gout[tiab] AND colchicine[tiab] NOT mice[tiab]")
    reply = check_known(chosen, database, ["3", "4"])
    papers = reply.papers
    assert not any("No items found" in warning for warning in reply.warnings)
    assert [loss.query for paper in papers for loss in paper.lost_by] == ["colchicine[tiab]", "mice[tiab]"]


def test_an_ovid_limit_that_pubmed_lacks_is_named_beside_the_counts(app, project):
    text = "1. gout.ti,ab.\n2. mice.ti.\n3. limit 1 to full text"
    chosen = app.strategy_chooser.choose(project, strategy=text)
    reply = count_lines(chosen, app.searchable("pubmed", project.id))
    assert [line.count for line in reply.lines] == [3, 1, 3]
    assert any("full text" in warning for warning in reply.warnings)


@pytest.mark.parametrize("pmid", ["", "0", "1 OR 2", "12 34", "10.1000/x", "١٢", "1" * 10])
def test_what_is_not_a_pmid_is_refused(app, project, pubmed, chosen, pmid):
    with pytest.raises(InputError, match="not a PMID"):
        check_known(chosen, app.searchable("pubmed", project.id), [pmid])
    assert not pubmed.calls


def test_an_outage_is_never_a_zero_or_a_lost_paper(app, project, pubmed, chosen):
    pubmed.fail(only="esearch")
    database = app.searchable("pubmed", project.id)
    with pytest.raises(ServiceError):
        count_lines(chosen, database)
    with pytest.raises(ServiceError):
        check_known(chosen, database, ["1"])


def test_linked_articles_are_saved_only_when_asked(app, project, pubmed):
    pubmed.links = {("1", "citing"): ["2", "88", "3", "4"]}
    pubmed.articles["2"].retracted = True
    related = app.citation_searches.related(project.id, "1", "citing", limit=3, save=False)
    assert [(article.pmid, article.retracted) for article in related.articles] == [("2", True), ("3", False)]
    assert "88" in related.warnings[1] and "first 3 of 4" in related.warnings[2]
    assert (app.library.count(project.id), app.search_logs.write(project).citation_searches) == (0, [])
    assert app.citation_searches.related(project.id, "1", "citing", limit=3, save=True).added == 2
    with pytest.raises(NotFoundError, match="PMID 88"):
        app.citation_searches.related(project.id, "88", "cited", limit=3, save=False)


def test_a_line_that_pubmed_cannot_run_is_neither_zero_nor_blamed(app, project):
    lines = (Line(1, term("gout")), Line(2, Limit("full text")), Line(3, And((Ref(1), Ref(2)))))
    chosen, database = Chosen(Strategy(lines), "a test", []), app.searchable("pubmed", project.id)
    assert [line.count for line in count_lines(chosen, database).lines] == [3, None, 3]
    assert blamed(check_known(chosen, database, ["5"])) == {"5": [(1, "not_matched")]}
