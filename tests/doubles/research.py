"""Papers for the research agent, and a loopback PubMed that holds them."""

from contextlib import contextmanager

from picoline.core.ports.articles import Article
from tests.doubles.pubmed_server import PubMedServer

RETRACTED_PMID = "102"


def paper(pmid):
    retracted = pmid == RETRACTED_PMID
    return Article(
        pmid=pmid,
        title=f"Drug {pmid} in type 2 diabetes",
        abstract=f"METHODS: We followed 40 adults.\nCONCLUSIONS: Drug {pmid} lowered glucose by 12%.",
        authors=["Smith, John"],
        journal="Journal of Tests",
        publication_date="2024",
        publication_types=["Retracted Publication" if retracted else "Journal Article"],
        retracted=retracted,
    )


@contextmanager
def pubmed_with_papers(monkeypatch):
    """PMIDs 101 to 140, all of which every search finds."""
    with PubMedServer([paper(str(pmid)) for pmid in range(101, 141)]) as server:
        monkeypatch.setenv("PICOLINE_PUBMED_URL", server.url)
        monkeypatch.setattr("picoline.wiring.App.pubmed", server.client())
        yield server
