import base64
import json
import random
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

from picoline.core.errors import ConflictError
from picoline.core.ports.store import Key, Row


def row(name, *, space="p1", kind="note", body="{}", order=None, due_at=None):
    return Row(Key(space, kind, name), body, order or name, due_at)


def read(store, wanted):
    return store.get([wanted.key])[0]


def listed(store, prefix="", after=None, limit=10):
    return [found.key.id for found in store.page("p1", "note", prefix=prefix, after=after, limit=limit)]


def test_a_row_comes_back_as_it_was_written(store):
    written = row("a", body=json.dumps({"text": "≥ 1.5 × 10⁹/L, סוכרת"}, ensure_ascii=False), due_at=12.5)
    [version] = store.commit([written])
    assert read(store, written) == replace(written, version=version)


def test_get_answers_in_the_order_asked_with_none_for_what_is_absent(store):
    store.commit([row("a"), row("b")])
    found = store.get([row(name).key for name in ("b", "missing", "a", "b")])
    assert [each and each.key.id for each in found] == ["b", None, "a", "b"]
    assert store.get([]) == []


@pytest.mark.parametrize("name", ["10.1002/(SICI)1097:8<857>", "..", "__x__", "žluťoučký", "a%2Fb"])
def test_any_text_can_be_an_id(store, name):
    store.commit([row(name)])
    assert read(store, row(name)).key.id == name
    assert listed(store) == [name]


def test_a_row_is_created_only_once(store):
    store.commit([row("a")])
    with pytest.raises(ConflictError):
        store.commit([row("a")])


def test_one_stale_row_refuses_the_whole_commit(store):
    store.commit([row("a")])
    stale = read(store, row("a"))
    store.commit([replace(stale, body='{"n":1}')])
    with pytest.raises(ConflictError):
        store.commit([row("b"), replace(stale, body='{"n":2}')])
    assert read(store, row("b")) is None
    assert read(store, row("a")).body == '{"n":1}'


def test_the_version_a_commit_returns_allows_the_next_write(store):
    [version] = store.commit([row("a", due_at=1)])
    store.commit([replace(row("a", body='{"n":1}'), version=version)])
    assert (read(store, row("a")).body, read(store, row("a")).due_at) == ('{"n":1}', None)


def test_a_deleted_row_cannot_be_brought_back_by_a_stale_writer(store):
    store.commit([row("a")])
    seen = read(store, row("a"))
    store.commit([], [seen])
    with pytest.raises(ConflictError):
        store.commit([seen])
    assert read(store, seen) is None


def test_a_delete_is_version_checked_too(store):
    store.commit([row("a")])
    stale = read(store, row("a"))
    store.commit([replace(stale, body='{"n":1}')])
    with pytest.raises(ConflictError):
        store.commit([], [stale])


def test_of_eight_racing_writers_exactly_one_wins(store):
    store.commit([row("a")])
    seen = read(store, row("a"))

    def write(number):
        try:
            store.commit([replace(seen, body=f'{{"n":{number}}}')])
        except ConflictError:
            return None
        return number

    with ThreadPoolExecutor(8) as pool:
        [winner] = [number for number in pool.map(write, range(8)) if number is not None]
    assert read(store, seen).body == f'{{"n":{winner}}}'


def test_pages_follow_the_order_within_one_space_kind_and_prefix(store):
    store.commit([row("c", order="x/1"), row("a", order="x/2"), row("b", order="x/3"), row("d", order="y/1")])
    store.commit(
        [row("e", space="p2", order="x/0"), row("f", kind="other", order="x/0"), row("g", order="w/1")]
    )
    assert listed(store, "x/", limit=2) == ["c", "a"]
    assert listed(store, "x/", after="x/2") == ["b"]
    assert listed(store) == ["g", "c", "a", "b", "d"]


def test_a_cursor_cannot_lead_outside_its_prefix(store):
    store.commit([row("theirs", order="a/1"), row("mine", order="b/1"), row("others", order="c/1")])
    assert listed(store, "b/", after="a/0") == ["mine"]
    assert listed(store, "b/", after="b/9") == []
    assert listed(store, "b/", after="c/0") == []


def test_due_rows_come_from_every_space_earliest_first(store):
    store.commit(
        [row("late", kind="job", due_at=30), row("never", kind="job"), row("b", kind="job", due_at=20)]
    )
    store.commit([row("a", kind="job", space="p2", due_at=10), row("other kind", due_at=1)])
    assert [found.key for found in store.due("job", until=20, limit=10)] == [
        ("p2", "job", "a"),
        ("p1", "job", "b"),
    ]
    assert len(store.due("job", until=99, limit=1)) == 1


def test_purge_empties_one_space_and_no_other(store):
    rows = [row("a"), row("b", kind="job"), row("c", space="p2")]
    store.commit(rows)
    store.purge("p1")
    assert [found is not None for found in store.get([each.key for each in rows])] == [False, False, True]


def test_purge_goes_on_past_one_page(store):
    store.commit([row(f"{number:03}") for number in range(450)])
    store.purge("p1")
    assert listed(store) == []


def test_a_write_that_changes_nothing_still_makes_a_version_stale(store):
    store.commit([row("a")])
    seen = read(store, row("a"))
    store.commit([seen])
    with pytest.raises(ConflictError):
        store.commit([seen])


@pytest.mark.parametrize("name", ["", "x" * 5000, "a/b", "\0"], ids=["empty", "long", "slash", "nul"])
def test_an_id_that_nothing_has_is_absent_however_odd(store, name):
    assert store.get([Key("p1", "note", name), Key(name, "note", "a")]) == [None, None]


def test_a_row_can_grow_to_megabytes_that_do_not_compress_and_shrink_again(store):
    version = None
    for size in (10, 3_800_000, 400_000, 2_000_000, 10):
        body = json.dumps(base64.b64encode(random.Random(size).randbytes(size)).decode())
        written = replace(row("a", body=body, due_at=1), version=version)
        version, _ = store.commit([written, row(f"beside {version}", kind="other")])
        expected = [replace(written, version=version)]
        assert [read(store, written)] == expected
        assert store.page("p1", "note", prefix="", after=None, limit=5) == expected
        assert store.due("note", until=1, limit=5) == expected
