import pytest

API = "/api/v1/define"


@pytest.fixture
def edit(client, project_id):
    client.post(f"{API}/chat", json={"project_id": project_id, "message": "P: סוכרת\nI: מטפורמין"})
    return lambda key, text, framework="PICO": client.patch(
        f"{API}/fields/{project_id}", json={"framework_type": framework, "key": key, "text": text}
    )


def test_saving_one_field_neither_marks_nor_changes_another(edit):
    project = edit("P", "adults").json
    assert project["framework_data"] == {"P": "adults", "I": "metformin"}
    assert (project["by_hand"], project["original_fields"]) == (["P"], {"I": "מטפורמין"})
    assert edit("P", "").json["framework_data"] == {"I": "metformin"}


def test_an_edit_typed_in_another_framework_is_refused(edit):
    assert edit("C", "asthma", "CoCoPop").status_code == 409


def test_switching_the_framework_says_what_moved(client, project_id, edit):
    reply = client.put(f"{API}/framework/{project_id}", json={"framework_type": "PEO", "language": "cs"}).json
    assert reply["project"]["framework_data"]["E"] == "metformin"
    assert "z pole Intervence do pole Expozice" in reply["warnings"][0]
