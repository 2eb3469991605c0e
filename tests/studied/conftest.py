import pytest

from tests.doubles.trials import clinical_terms


@pytest.fixture(scope="session")
def clinical():
    return clinical_terms()
