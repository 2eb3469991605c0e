import pytest
from click.testing import CliRunner

from picoline.cli.main import picoline


@pytest.fixture
def cli(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(*arguments, stdin=None):
        return CliRunner().invoke(picoline, list(map(str, arguments)), input=stdin, catch_exceptions=False)

    return run
