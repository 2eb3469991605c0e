from tests.doubles.loopback import HANG_UP, LoopbackServer, Response
from tools.local_cloud.relay import Relay


def test_each_version_of_an_upload_is_sent_until_it_is_acknowledged(cloud_project):
    with LoopbackServer(Response(status=500), HANG_UP, Response()) as ingest:
        relay = Relay(cloud_project, ingest.url, first_wait=0)
        versions = []
        for content in (b"first", b"second"):
            versions.append(cloud_project.upload("p1/a.pdf", content)["generation"])
            for _ in range(5):
                relay.step()
    assert [request.json["generation"] for request in ingest.requests] == [versions[0]] * 3 + [versions[1]]
    assert ingest.requests[0].headers["ce-type"] == "google.cloud.storage.object.v1.finalized"
