from picoline.core.ports.articles import Article
from picoline.literature.library.by_meaning.records import RankedArticle
from picoline.literature.library.service import entry_ids
from picoline.wiring import App


def test_a_hit_is_its_own_entry_and_never_a_namesake():
    app = App()
    project_id = app.projects.named("Gout").id
    first, second, absent = (
        Article(pmid=pmid, title="Colchicine for gout flares", publication_date="2020") for pmid in "123"
    )
    bare = Article(pmid=None, title="Editorial")
    app.library.add(project_id, [first, second, bare], source="test")
    ids = [entry.id for entry in app.library.entries(project_id)]
    hits = [RankedArticle(**dict(second), similarity=0.5), absent, bare, first]
    assert entry_ids(app.records, project_id, hits) == [ids[1], None, ids[2], ids[0]]
