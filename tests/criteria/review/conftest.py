import pytest

from tests.doubles.reviewing import Desk


@pytest.fixture
def desk(home):
    return Desk()
