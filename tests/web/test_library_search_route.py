from picoline.core.ports.articles import Article


def test_the_library_is_searched_a_page_at_a_time(app, client, project_id):
    app.library.add(project_id, [Article(pmid=str(n), title=f"Gout {n}") for n in (1, 2, 3)], source="test")
    path = f"/api/v1/projects/{project_id}/library/search"
    reply = client.post(path, json={"query": "gout[ti] OR gout[mh]", "limit": 2, "offset": 2}).json
    assert (reply["count"], len(reply["articles"])) == (3, 1)
    assert "no MeSH" in reply["warnings"][0]
    assert client.post(path, json={"query": "gout AND OR diet"}).status_code == 422
