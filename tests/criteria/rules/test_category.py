import pytest

from picoline.criteria.rules import annotate_text


@pytest.mark.parametrize(
    ("text", "category"),
    [
        ("Men or women aged 40 to 80", "demographics"),
        ("Women with a history of pancreatitis", "medical_history"),
        ("Child-Pugh class B", "medical_history"),
        ("Fibrinogen > 2 × ULN", "lab_values"),
        ("Prior nivolumab for melanoma", "medications"),
        ("Previous gastrectomy", "procedures"),
        ("Gives written consent to the study procedures", "other"),
    ],
)
def test_the_leading_subject_decides_the_category(text, category):
    assert annotate_text(text).category == category
