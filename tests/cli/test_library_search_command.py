import json

from click.testing import CliRunner

from picoline.cli.library import search as command
from picoline.core.ports.articles import Article
from picoline.wiring import App


def fill():
    app = App()
    project = app.projects.named("default")
    articles = [Article(pmid=str(n), title=f"Gout {n}", retracted=n == 1) for n in range(1, 26)]
    app.library.add(project.id, articles, source="test")
    return app, project


def test_json_counts_every_hit_and_shows_twenty():
    fill()
    reply = json.loads(CliRunner().invoke(command, ["gout[ti]", "--json"]).stdout)
    assert (reply["count"], len(reply["articles"])) == (25, 20)


def test_a_retracted_paper_is_marked_and_warnings_are_shown():
    fill()
    done = CliRunner().invoke(command, ["1[pmid] OR asthma[mh]"])
    assert "1. [RETRACTED] Gout 1" in done.stdout
    assert "no MeSH" in done.stderr


def test_the_index_is_among_the_files_that_go_with_the_project(home):
    app, project = fill()
    CliRunner().invoke(command, ["gout"])
    assert list(home.rglob("fulltext.db"))
    app.blobs.delete_folder(f"projects/{project.id}")
    assert not list(home.rglob("fulltext.db"))
