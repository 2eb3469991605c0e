import pytest

from picoline.core.errors import InputError
from picoline.core.frameworks import all_frameworks, framework_named
from tests.reference import REFERENCE, needs_reference


@pytest.mark.parametrize(
    ("typed", "name"),
    [("PICO", "PICO"), ("PICo", "PICo"), ("pico", "PICO"), ("Pico", "PICO"), (" spider ", "SPIDER")],
)
def test_a_name_matches_exactly_first_then_ignoring_case(typed, name):
    assert framework_named(typed).name == name


def test_an_unknown_name_is_refused_with_the_choices():
    with pytest.raises(InputError, match=r"no framework 'PICKLE'.*CoCoPop"):
        framework_named("PICKLE")


@pytest.mark.parametrize("framework", all_frameworks().values(), ids=all_frameworks())
def test_keys_and_roles_are_unique_and_a_search_uses_only_them(framework):
    assert (
        len(set(framework.keys)) == len({field.role for field in framework.fields}) == len(framework.fields)
    )
    assert framework.searched
    assert {*framework.searched, *framework.excluded} <= set(framework.keys)


def test_only_behemoth_excludes_a_field():
    assert {name: each.excluded for name, each in all_frameworks().items() if each.excluded} == {
        "BeHEMoTh": ("E",)
    }


@needs_reference
def test_the_frameworks_agree_with_the_fact_sheet():
    lines = (REFERENCE / "frameworks.md").read_text("utf-8").splitlines()
    rows = [[cell.strip() for cell in line.split("|")[1:4]] for line in lines if " = " in line][1:]
    assert [row[0] for row in rows] == list(all_frameworks())
    for name, fields, search in rows:
        framework = framework_named(name)
        assert ", ".join(f"{f.key} = {f.label}" for f in framework.fields) == fields.replace(
            " (optional)", ""
        )
        assert search.lstrip("(").startswith(" AND ".join(framework.searched))
