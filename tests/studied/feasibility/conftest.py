import pytest

from picoline.studied.feasibility.counts import count_patients
from picoline.studied.feasibility.table import read_table
from tests.doubles.cohorts import trial_of


@pytest.fixture
def count(clinical):
    def counted(content, inclusions=(), exclusions=()):
        table = read_table(content.encode() if isinstance(content, str) else content)
        return count_patients(table, [trial_of(inclusions, exclusions)], clinical)

    return counted
