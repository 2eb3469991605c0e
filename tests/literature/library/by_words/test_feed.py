import pytest

from picoline.core.ports.articles import Article
from picoline.core.settings import Settings
from picoline.wiring import App


def test_a_search_sees_what_was_added_or_merged_since_the_last(shelf, caplog):
    shelf.add("Gout")
    assert shelf.hits("gout[ti]") == [1]
    shelf.add("Gout again")
    assert shelf.hits("gout[ti]") == [1, 2]
    fuller = Article(pmid="2", title="Gout again", abstract="Colchicine helps.")
    shelf.app.library.add(shelf.project_id, [fuller], source="test")
    assert shelf.hits("colchicine[tiab]") == [2]
    assert "made again" not in caplog.text


@pytest.mark.parametrize("size", [1, 2, 3])
def test_an_index_that_outlived_its_store_is_made_again(shelf, tmp_path, size):
    shelf.add("Gout", "Gout again")
    assert shelf.hits("gout[ti]") == [1, 2]
    reset = App(Settings(home=tmp_path / "other"))
    reset.fulltext = shelf.app.fulltext
    shelf.app, shelf.size = reset, 0
    shelf.add(*["Asthma"] * size)
    assert shelf.hits("gout[ti]") == []
    assert len(shelf.hits("asthma[ti]")) == size
