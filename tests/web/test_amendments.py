OLD = b"Inclusion Criteria:\n1. Age 18 years or older\n2. Haemoglobin >= 9 g/dL\n"


def test_two_batches_are_compared_and_their_reviews_carried(client, project_id, upload, run_jobs):
    project = f"/api/v1/projects/{project_id}"
    protocols = [upload(content).json["protocol_id"] for content in (OLD, OLD.replace(b"9", b"10"))]
    run_jobs()
    old, new = (client.get(f"{project}/protocols/{key}").json["batch"]["batch_id"] for key in protocols)
    client.post(f"{project}/batches/{old}/approve", json={"revision": 0, "approve_rest": True})

    diff = client.get(f"{project}/batches/{old}/diff/{new}").json
    assert [c["limits"][0]["summary"] for c in diff["changes"]] == ["Haemoglobin ≥ 9 g/dL → ≥ 10 g/dL"]
    carried = client.post(f"{project}/batches/{old}/diff/{new}/carry-reviews").json
    assert (carried["carried"], carried["pending"]) == (["c1"], 1)
    assert client.get(f"{project}/batches/{new}").json["status"] == "pending_review"
    assert client.get(f"{project}/batches/{old}/diff/none").status_code == 404


def test_the_page_shows_a_changed_footnote_as_one_with_its_changed_words(
    client, project_id, upload, run_jobs
):
    def with_note(weeks):
        return OLD.replace(b"g/dL", f"g/dL †\n\nReferences\n† Untransfused for {weeks} weeks".encode())

    versions = (OLD, with_note(4), with_note(12))
    none, four, twelve = (upload(content).json["protocol_id"] for content in versions)
    run_jobs()

    changed = client.get(f"/projects/{project_id}/protocols/{four}/changes/{twelve}").text
    assert (changed.count("Footnote:"), changed.count("Wording")) == (2, 0)
    assert "Untransfused for <del>4</del> weeks" in changed
    assert "Untransfused for <ins>12</ins> weeks" in changed
    added = client.get(f"/projects/{project_id}/protocols/{none}/changes/{four}").text
    assert "No footnote" in added
    assert "Untransfused for 4 weeks</ins>" in added
