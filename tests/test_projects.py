from concurrent.futures import ThreadPoolExecutor

import pytest

from picoline.errors import InputError
from picoline.wiring import App


def test_a_name_used_at_once_by_many_makes_one_project():
    with ThreadPoolExecutor(8) as pool:
        ids = set(pool.map(lambda _: App().projects.named("renal").id, range(8)))
    assert len(ids) == 1


def test_names_are_per_owner():
    projects = App().projects
    assert len({projects.named("a").id, projects.named("b").id, projects.named("a", owner="other").id}) == 3


def test_a_blank_name_is_refused():
    with pytest.raises(InputError, match="name"):
        App().projects.named("  ")
