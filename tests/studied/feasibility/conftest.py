import pytest

from picoline.studied.feasibility.counts import count_patients
from picoline.studied.feasibility.table import read_table
from picoline.wiring import App
from tests.doubles.cohorts import trial_of


@pytest.fixture
def app(home):
    return App()


@pytest.fixture
def count(app):
    def counted(content, inclusions=(), exclusions=()):
        table = read_table(content.encode() if isinstance(content, str) else content)
        trial = trial_of(app, inclusions, exclusions)
        trial.batch.warnings.clear()
        return count_patients(table, [trial], app.clinical)

    return counted
