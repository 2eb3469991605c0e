"""Which entries a search's articles are, since searches give articles without their ids."""

from collections.abc import Sequence

from picoline.literature.library.matching import keys_of
from picoline.literature.library.stored import Entry, Lookup
from picoline.ports.articles import Article
from picoline.storage import Records


def entry_ids(records: Records, project_id: str, articles: Sequence[Article]) -> list[str | None]:
    """In the order asked, with None where no entry holds exactly that article."""
    keys = sorted({key for article in articles for key in keys_of(article) if key})
    lookups = filter(None, records.get_many(Lookup, project_id, keys))
    ids = sorted({each for lookup in lookups for each in lookup.entries})
    held = {_content(entry.article): entry.id for entry in records.get_many(Entry, project_id, ids) if entry}
    return [held.get(_content(article)) for article in articles]


def _content(article: Article) -> str:
    return article.model_dump_json(include=set(Article.model_fields))
