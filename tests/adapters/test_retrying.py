from datetime import UTC, datetime, timedelta
from email.utils import format_datetime

import pytest

from picoline.adapters.retrying import Retries, TransientError, seconds_to_wait


def waits_before_giving_up(retry_after=0):
    def fail():
        raise TransientError("down", retry_after)

    waits = []
    with pytest.raises(TransientError):
        Retries(sleep=waits.append).run(fail)
    return waits


def test_waits_grow_with_jitter_and_end_within_half_a_minute():
    waits = waits_before_giving_up()
    assert [int(wait) for wait in waits] == [1, 2, 4, 8]
    assert waits != waits_before_giving_up()


def test_a_wait_past_the_budget_is_not_begun():
    assert waits_before_giving_up(20) == [20]
    assert waits_before_giving_up(3600) == []


def test_retry_after_may_be_a_date():
    header = format_datetime(datetime.now(UTC) + timedelta(hours=1), usegmt=True)
    assert seconds_to_wait(header) == pytest.approx(3600, abs=60)


@pytest.mark.parametrize("header", [None, "", "soon", "-4", "nan", "inf"])
def test_an_unreadable_retry_after_asks_for_no_wait(header):
    assert seconds_to_wait(header) == 0
