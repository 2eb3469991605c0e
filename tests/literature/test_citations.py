import pytest

from picoline import InputError, PubMedArticle, TranslatedArticle, article_to_document, format_citation

FIELDS = {
    "pmid": "12345678",
    "title": "Title",
    "abstract": "English.",
    "authors": ["Smith, John", "Doe, Jane"],
    "journal": "Journal",
    "publication_date": "2024-05",
}


def article(**changes):
    return PubMedArticle(**FIELDS | changes)


def test_the_full_citation():
    assert format_citation(article(), 1).full_citation == (
        "Smith J, Doe J. Title. Journal. 2024. PMID: 12345678. https://pubmed.ncbi.nlm.nih.gov/12345678/"
    )


@pytest.mark.parametrize(
    ("changes", "short", "opening"),
    [
        ({}, "Smith and Doe (2024)", "Smith J, Doe J. "),
        ({"authors": ["van der Berg, Jan-Willem A"]}, "van der Berg (2024)", "van der Berg JWA. "),
        (
            {"authors": ["Ruiz, Ana de la Luz", "Li, JK", "Ames, Bo Jr"]},
            "Ruiz et al. (2024)",
            "Ruiz AL, Li JK, Ames B Jr. ",
        ),
        (
            {"authors": ["Heart, Lung and Blood Group"]},
            "Heart, Lung and Blood Group (2024)",
            "Heart, Lung and",
        ),
        ({"authors": ["Ay, B"] * 7}, "Ay et al. (2024)", "Ay B, " * 6 + "et al. Title."),
        ({"authors": [], "publication_date": None}, "Title (n.d.)", "Title. Journal. PMID"),
        ({"authors": [], "title": "Is it so?"}, "Is it so? (2024)", "Is it so? Journal."),
        ({"retracted": True}, "Smith and Doe (2024) [RETRACTED]", "[RETRACTED] Smith J"),
    ],
)
def test_names_and_gaps(changes, short, opening):
    citation = format_citation(article(**changes), 1)
    assert citation.short_citation == short
    assert citation.full_citation.startswith(opening)


def test_a_record_without_a_pmid_is_refused():
    with pytest.raises(InputError, match="no PMID"):
        format_citation(article(pmid=None), 1)


def test_the_label_names_the_language_really_given():
    hebrew = TranslatedArticle(**FIELDS, translated_abstract="עברית", translation_language="he")
    documents = [
        article_to_document(article(), "Česky."),
        article_to_document(TranslatedArticle(**FIELDS, abstract_cz="Česky.")),
        article_to_document(hebrew),
        article_to_document(TranslatedArticle(**FIELDS)),
    ]
    assert [each.page_content.removeprefix("Title: Title\n\nAbstract ") for each in documents] == [
        "(CZ): Česky.",
        "(CZ): Česky.",
        "(HE): עברית",
        "(EN): English.",
    ]
    assert {each.metadata["abstract_en"] for each in documents} == {"English."}
