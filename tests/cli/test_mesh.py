from tests.doubles.loopback import LoopbackServer, Response


def test_update_downloads_from_the_setting_unless_a_url_is_given(cli, monkeypatch):
    with LoopbackServer(Response(status=404)) as server:
        monkeypatch.setenv("PICOLINE_MESH_URL", f"{server.url}/set")
        cli("mesh", "update", "--year", 2024)
        cli("mesh", "update", "--year", 2024, "--url", f"{server.url}/given")
    assert [request.path for request in server.requests] == ["/set/desc2024.gz", "/given/desc2024.gz"]
