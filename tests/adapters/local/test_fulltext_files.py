import sqlite3
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import closing

import pytest

from picoline.adapters.local.fulltext import SqliteFullText
from picoline.core.errors import InputError, ServiceError
from picoline.core.ports.fulltext import Column, Entry, Update


def feed_of(*changes):
    def feed(after):
        for number, (name, title) in list(enumerate(changes, 1))[int(after or 0) :]:
            texts = dict.fromkeys(Column, "") | {Column.TITLE: title}
            yield Update(str(number), name, Entry(None, None, texts) if title else None)

    return feed


def gout(index):
    return index.ids(sorted(index.having([["gout"]], [Column.TITLE])))


def count_in(root):
    return len(SqliteFullText(root).read("p", feed_of(*((str(n), "gout") for n in range(500))), gout))


def test_changes_and_removals_are_caught_up(tmp_path):
    first = [("a", "gout"), ("b", "gout"), ("c", "asthma")]
    assert SqliteFullText(tmp_path).read("p", feed_of(*first), gout) == ["a", "b"]
    later = feed_of(*first, ("a", None), ("b", "asthma"), ("c", "gout"))
    assert SqliteFullText(tmp_path).read("p", later, gout) == ["c"]


@pytest.mark.parametrize("pool", [ThreadPoolExecutor, ProcessPoolExecutor])
def test_searches_at_once_each_see_every_record_once(tmp_path, pool):
    with pool(4) as workers:
        assert list(workers.map(count_in, [tmp_path] * 8)) == [500] * 8


@pytest.mark.parametrize(
    "damage",
    [
        lambda old: b"not an index" * 99,
        lambda old: old[: len(old) // 2],
        lambda old: old[:4096].ljust(len(old), b"x"),
    ],
)
def test_a_damaged_index_is_made_again(tmp_path, damage):
    count_in(tmp_path)
    path = tmp_path / "p" / "fulltext.db"
    path.write_bytes(damage(path.read_bytes()))
    assert count_in(tmp_path) == 500


def test_an_index_of_another_format_is_made_again(tmp_path):
    count_in(tmp_path)
    with closing(sqlite3.connect(tmp_path / "p" / "fulltext.db")) as database:
        database.executescript("DELETE FROM words; PRAGMA user_version = 999")
    assert count_in(tmp_path) == 500


def test_a_failing_feed_is_an_error_and_is_read_again(tmp_path):
    def failing(after):
        yield from feed_of(("0", "gout"))(after)
        raise ServiceError("The store is down.")

    with pytest.raises(ServiceError, match="down"):
        SqliteFullText(tmp_path).read("p", failing, gout)
    assert count_in(tmp_path) == 500


def test_only_a_bounded_number_of_indexes_is_kept(tmp_path):
    fulltext = SqliteFullText(tmp_path, most_files=2)
    for project_id in "abca":
        assert fulltext.read(project_id, feed_of((project_id, "gout")), gout) == [project_id]
    assert len(list(tmp_path.glob("*/fulltext.db"))) == 2


def test_an_id_cannot_name_another_folder(tmp_path):
    with pytest.raises(InputError):
        SqliteFullText(tmp_path / "root").read("../p", feed_of(), gout)
