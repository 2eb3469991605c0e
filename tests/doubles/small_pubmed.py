"""A loopback PubMed that works out Boolean queries on a few articles, and an App that talks to it."""

from contextlib import contextmanager

from picoline.core.ports.articles import Article
from picoline.search.syntax.parse import parse_query
from picoline.search.syntax.tree import And, DateRange, Field, Not, Or, PublicationType
from picoline.wiring import App
from tests.doubles.pubmed_server import PubMedServer
from tests.doubles.search_terms import FewHeadings

STRATEGY = """#1 gout[tiab] OR podagra[tiab]
#2 colchicine[tiab]
#3 mice[tiab]
#4 #1 AND #2
#5 #4 NOT #3"""
TITLES = {
    "1": "Colchicine for gout",
    "2": "Colchicine in podagra",
    "3": "Allopurinol for gout",
    "4": "Colchicine for gout in mice",
    "5": "Aspirin for headache",
}


def paper(pmid, title=None, **more):
    return Article(pmid=str(pmid), title=title or f"Gout paper {pmid}", **{"publication_date": "2020"} | more)


def _matches(node, article):
    match node:
        case And():
            return all(_matches(part, article) for part in node.operands)
        case Or():
            return any(_matches(part, article) for part in node.operands)
        case Not():
            return _matches(node.keep, article) and not _matches(node.drop, article)
        case DateRange():
            return str(node.start) <= f"{article.publication_date}-01-01"[:10] <= str(node.end)
        case PublicationType():
            return node.name.lower() == "retracted publication" and article.retracted
    if not hasattr(node, "fields"):
        return False
    return node.text == article.pmid if node.fields == {Field.PMID} else node.text in article.title.lower()


@contextmanager
def small_pubmed(monkeypatch):
    def search(query):
        node = parse_query(query).strategy.resolved()
        return [pmid for pmid, article in server.articles.items() if _matches(node, article)]

    with PubMedServer([paper(*each) for each in TITLES.items()], search=search) as server:
        monkeypatch.setattr(App, "pubmed", server.client())
        monkeypatch.setattr(App, "vocabulary", FewHeadings())
        yield server
