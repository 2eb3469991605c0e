"""An option that the API would not read is refused, since ignoring it answers another question."""

import io

import pytest

RIS = b"TY  - JOUR\nTI  - Colchicine for gout\nPY  - 2020\nER  - \n"


@pytest.mark.parametrize(
    ("address", "name"),
    [
        ("/screening/articles?outcom=include", "outcom"),
        ("/screening/articles?outcome=include&outcome=maybe", "outcome"),
        ("/library?query=gout", "query"),
        ("/screening?stage=full_text", "stage"),
    ],
)
def test_an_unknown_or_repeated_parameter_is_named(client, project_id, address, name):
    reply = client.get(f"/api/v1/projects/{project_id}{address}")
    assert (reply.status_code, reply.json["detail"].partition(":")[0]) == (422, name)


@pytest.mark.parametrize(
    "address", ["/api/v1/health?probe=1", "/?utm_source=mail", "/api/v1/projects/{}/members?limit=200"]
)
def test_a_probe_a_page_and_a_whole_list_put_up_with_what_changes_nothing(client, project_id, address):
    assert client.get(address.format(project_id)).status_code == 200


def test_a_parameter_sent_as_a_form_field_or_in_the_body_changes_nothing(client, project_id):
    project = f"/api/v1/projects/{project_id}"
    form = {"file": (io.BytesIO(RIS), "rayyan.ris"), "stage": "full_text"}
    replies = [
        client.post(f"{project}/screening/import", data=form),
        client.post(f"{project}/linking", json={"included": True}),
    ]
    assert [(each.status_code, each.json["detail"].partition(":")[0]) for each in replies] == [
        (422, "stage"),
        (422, "included"),
    ]


def test_a_misspelt_field_inside_a_limit_is_refused(client, project_id, upload, run_jobs):
    project, protocol_id = f"/api/v1/projects/{project_id}", upload().json["protocol_id"]
    run_jobs()
    batch = client.get(f"{project}/protocols/{protocol_id}").json["batch"]
    criterion = batch["criteria"][1]
    address = f"{project}/batches/{batch['batch_id']}/criteria/{criterion['id']}"
    limit = criterion["numeric_thresholds"][0]

    refused = client.patch(address, json={"revision": 0, "numeric_thresholds": [limit | {"units": "g/L"}]})
    taken = client.patch(address, json={"revision": 0, "numeric_thresholds": [limit | {"unit": "g/L"}]})

    assert refused.json["detail"].startswith("numeric_thresholds.0.units: ")
    assert taken.status_code == 200
