from copy import copy

import pytest

from picoline.core.errors import ConflictError, InputError, NotFoundError
from picoline.literature.library.stored import numbered
from picoline.screening import deciding
from picoline.screening.progress import kappa
from picoline.screening.requests import Imported
from picoline.wiring import App
from tests.doubles.references import papers
from tests.doubles.screening import Review


@pytest.fixture
def alone():
    return Review(App(), papers(range(1, 7)))


@pytest.fixture
def pair():
    return Review(App(), papers(range(1, 7)), reviewers=2)


def test_one_reviewers_word_is_final_and_maybe_goes_on(alone):
    for number, decision in enumerate(("include", "exclude", "maybe"), start=1):
        summary = alone.decide("ada", decision, number)
    assert (summary.total, summary.decided, summary.included, summary.maybe, summary.to_do) == (6, 3, 1, 1, 3)
    assert sorted(alone.next("bob")) == [4, 5, 6]
    assert alone.next(stage="full_text") == [1, 3]


def test_a_decision_can_be_changed_and_taken_back_and_its_history_stays(alone):
    alone.decide("ada", "exclude", 4, reason="Mice", note="Check")
    alone.decide("ada", "include", 4)
    assert alone.decide("ada", "undo", 4).decided == 0
    assert alone.next(limit=1) == [4]
    history = [(each.value, each.reason, each.note) for each in alone.article(4).history]
    assert history == [("exclude", "Mice", "Check"), ("include", "", ""), ("", "", "")]


def test_a_repeat_is_not_a_second_decision(pair):
    assert pair.decide("ada", "include", 1, 1) == pair.decide("ada", "include", 1)
    assert (pair.summary().decided, pair.summary().mine, len(pair.article(1).history)) == (0, 1, 1)


@pytest.mark.parametrize("arrivals", [(1, 2, 3), (3, 2, 1), (1, 3, 2, 1), (2, 3, 3, 2)])
@pytest.mark.parametrize("last", ["include", "undo"])
def test_the_last_keystroke_wins_in_whatever_order_they_arrive(alone, arrivals, last):
    keystrokes = {1: last, 2: "exclude", 3: last}
    for sequence in arrivals:
        alone.decide("ada", keystrokes[sequence], 1, client="tab", sequence=sequence)
    assert alone.abstracts()[1] == ("undecided" if last == "undo" else last)


def test_one_devices_count_does_not_silence_another_and_its_retry_undoes_nothing(alone):
    alone.decide("ada", "exclude", 1, client="laptop", sequence=900)
    alone.decide("ada", "include", 1, client="phone", sequence=1)
    alone.decide("ada", "exclude", 1, client="laptop", sequence=900)
    assert alone.abstracts()[1] == "include"


def test_a_count_without_a_client_is_refused(alone):
    with pytest.raises(InputError, match="name their client"):
        alone.decide("ada", "include", 1, sequence=1)


def test_a_batch_with_an_unknown_article_saves_nothing(alone):
    with pytest.raises(NotFoundError, match="0000000099"):
        alone.decide("ada", "include", 1, 99)
    assert alone.summary().decided == 0


def test_own_decisions_are_listed_newest_first(pair):
    pair.decide("ada", "exclude", 3, 1, 2, 5)
    pair.decide("bob", "exclude", 4, 1)
    pair.decide("ada", "include", 3)
    pair.decide("ada", "undo", 5)
    first = pair.screening.decided_by(pair.id, "ada", limit=2)
    rest = pair.screening.decided_by(pair.id, "ada", after=first.next_after)
    assert [int(each.article_id) for each in first.items + rest.items] == [3, 2, 1]


def test_the_second_reviewer_follows_in_the_first_ones_steps(pair):
    for decision, number in (("exclude", 5), ("include", 2), ("exclude", 4)):
        pair.decide("ada", decision, number)
    assert (pair.next("ada"), pair.next("bob")) == ([1, 3, 6], [5, 2, 4, 1, 3, 6])
    assert pair.next("bob", limit=2, skip=[5, 2]) == [4, 1]


def test_two_who_share_the_work_are_not_given_the_same_records():
    review = Review(App(), papers(range(1, 61)))
    review.decide("ada", "exclude", 1)
    review.decide("bob", "exclude", 2)
    assert not set(review.next("ada", limit=10)) & set(review.next("bob", limit=10))
    assert sorted(review.next("ada")) == list(range(3, 61))


def test_a_conflict_is_resolved_without_changing_kappa_and_a_later_objection_opens_it_again(pair):
    pair.decide("ada", "include", 1, 2, 3)
    pair.decide("ada", "exclude", 4, 5)
    pair.decide("bob", "maybe", 1, 2)
    before = pair.decide("bob", "exclude", 3, 4, 5)
    assert (before.decided, before.included, before.conflicts, pair.conflicts()) == (5, 2, 1, [3])
    assert before.kappa == pytest.approx((0.8 - 0.48) / (1 - 0.48))
    after = pair.resolve("exclude", 3, reason="Children")
    assert (after.conflicts, after.kappa, pair.article(3).reason) == (0, before.kappa, "Children")
    assert pair.decide("cyril", "include", 3).conflicts == 1
    assert pair.resolve("exclude", 3, reason="Children").conflicts == 0
    assert pair.resolve("undo", 3).conflicts == 1


def test_nobody_resolves_a_record_that_lacks_a_decision(pair):
    pair.decide("bob", "include", 1)
    for number in (1, 2):
        with pytest.raises(ConflictError, match="nothing to resolve"):
            pair.resolve("include", number)


@pytest.mark.parametrize(
    ("table", "wanted"),
    [((20, 5, 10, 15), 0.4), ((25, 35, 5, 35), 0.2593), ((0, 5, 5, 0), -1), ((0, 0, 0, 9), None)],
)
def test_kappa(table, wanted):
    assert kappa(*table) == (wanted and pytest.approx(wanted, abs=1e-4))


def test_asking_for_a_second_reviewer_later_loses_nothing(alone):
    alone.decide("ada", "include", 1)
    alone.decide("ada", "include", 1, stage="full_text")
    alone.needs(2)
    assert (alone.summary().decided, alone.next("bob", limit=1)) == (0, [1])
    alone.needs(1)
    assert alone.article(1).is_included


def test_a_full_text_needs_a_passed_abstract_and_a_reason_to_be_excluded(alone):
    alone.decide("ada", "include", 1)
    with pytest.raises(ConflictError, match="has not passed"):
        alone.decide("ada", "include", 2, stage="full_text")
    with pytest.raises(InputError, match="Give a reason"):
        alone.decide("ada", "exclude", 1, stage="full_text", reason="  ")


def test_two_reasons_for_excluding_a_full_text_are_a_conflict(pair):
    for user in ("ada", "bob"):
        pair.decide(user, "include", 1, 2)
    for user, reasons in (("ada", ("Design", "Design")), ("bob", ("design", "Outcome"))):
        for number, reason in enumerate(reasons, start=1):
            summary = pair.decide(user, "exclude", number, stage="full_text", reason=reason)
    assert (summary.conflicts, summary.full_text.conflicts, pair.conflicts()) == (0, 1, [2])
    assert (pair.article(1).outcome, pair.article(1).reason) == ("exclude", "Design")


def test_an_import_names_its_reviewers_and_never_overrules_what_was_decided_here(pair):
    pair.decide("ada", "include", 1)
    rows = [("ada", 1), ("ada", 2), ("Eva", 2)]
    imported = [Imported(article_id=numbered(n), reviewer=name, decision="exclude") for name, n in rows]
    outcomes = [pair.screening.import_decisions(pair.id, "ada", imported) for _ in range(2)]
    assert [(each.added, each.unchanged, each.kept) for each in outcomes] == [
        (2, 0, [numbered(1)]),
        (0, 2, [numbered(1)]),
    ]
    assert [(each.user, each.imported_by) for each in pair.article(2).abstract.decisions] == [
        ("ada", "ada"),
        ("Eva", "ada"),
    ]
    assert pair.article(1).abstract.decisions[0].decision == "include"


def test_a_decision_is_kept_when_another_process_decides_that_record_amid_its_reads(pair, monkeypatch):
    elsewhere, decide = copy(pair), deciding.decide
    elsewhere.screening = App().screening

    def overtaken(draft, user, asked):
        monkeypatch.setattr(deciding, "decide", decide)
        elsewhere.decide("ada", "include", 1)
        decide(draft, user, asked)

    monkeypatch.setattr(deciding, "decide", overtaken)
    pair.decide("bob", "exclude", 1)
    assert pair.conflicts() == [1]
