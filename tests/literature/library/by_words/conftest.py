import pytest

from picoline.core.ports.articles import Article
from picoline.wiring import App


class Shelf:
    """A project's library whose articles are numbered from 1 as they are added."""

    def __init__(self):
        self.app = App()
        self.project_id = self.app.projects.named("default").id
        self.size = 0

    def add(self, *records):
        for record in records:
            self.size += 1
            fields = {"title": record} if isinstance(record, str) else {"title": "Untitled"} | record
            self.app.library.add(self.project_id, [Article(pmid=str(self.size), **fields)], source="test")

    def search(self, query, limit=100, offset=0):
        return self.app.library_search.search(self.project_id, query, limit, offset)

    def order(self, query):
        return [int(article.pmid) for article in self.search(query).articles]

    def hits(self, query):
        return sorted(self.order(query))


@pytest.fixture
def shelf():
    return Shelf()
