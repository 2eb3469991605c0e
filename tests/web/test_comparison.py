import pytest


@pytest.fixture
def ask(client, project_id):
    return lambda path="", **body: client.post(f"/api/v1/projects/{project_id}/comparison{path}", json=body)


def test_finished_protocols_are_compared_and_waiting_ones_named(ask, upload, run_jobs):
    assert ask().status_code == 422
    done = upload().json["protocol_id"]
    assert (ask().status_code, "criteria.txt" in ask().json["detail"]) == (409, True)
    run_jobs()
    upload(b"Inclusion Criteria:\n1. Gout\n", "late.txt")
    reply = ask(about=["Haemoglobin"]).json
    (cell,) = next(row["cells"] for row in reply["rows"] if row["topic"] == "Haemoglobin")
    assert (cell["trial"], cell["verdict"], cell["range"]["low"]) == ("criteria.txt", "restricted", 9)
    assert reply["warnings"][0] == "late.txt is left out, as its extraction is still queued."
    assert "late.txt" not in ask(protocol_ids=[done]).text


@pytest.mark.parametrize("form", ["html", "csv", "xlsx", "json"])
def test_a_comparison_is_downloaded(ask, upload, run_jobs, form):
    upload()
    run_jobs()
    reply = ask("/export", format=form)
    assert reply.headers["Content-Disposition"] == f"attachment; filename=comparison.{form}"
    assert (b"xl/workbook.xml" if form == "xlsx" else b"Pregnancy") in reply.data


@pytest.mark.parametrize(
    ("body", "status", "detail"),
    [
        ({"protocol_ids": ["unknown"]}, 404, "Protocol not found"),
        ({"protocol_ids": []}, 422, "protocol_ids"),
        ({"protocol_ids": ["a/b"]}, 422, "protocol_ids"),
        ({"about": ["gout"] * 31}, 422, "about"),
        ({"about": [""]}, 422, "about"),
    ],
)
def test_a_bad_request_names_its_cause(ask, body, status, detail):
    reply = ask(**body)
    assert (reply.status_code, reply.json["detail"][: len(detail)]) == (status, detail)
