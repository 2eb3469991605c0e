from concurrent.futures import ThreadPoolExecutor
from itertools import permutations

import pytest

from picoline.core.errors import InputError
from picoline.core.frameworks import all_frameworks
from picoline.core.projects import Entry, Project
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


def test_no_change_of_framework_loses_a_field():
    for first, second in permutations(all_frameworks().values(), 2):
        project = Project(id="1", owner="ann", name="Study", framework_type=first.name)
        project.edit_by_hand({field.key: Entry(text=field.role) for field in first.fields})
        before = project.entries()
        project.switch_framework(second.name)
        project.switch_framework(first.name)
        assert project.entries() == before, (first.name, second.name)
