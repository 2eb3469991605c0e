import pytest

from picoline.core.errors import NotFoundError, TooLargeError
from picoline.wiring import App
from tools.local_cloud.project import call


@pytest.fixture
def inbox(cloud_env):
    return App().inbox


def test_a_dropped_file_is_read_with_or_without_its_generation(inbox, cloud_project):
    dropped = cloud_project.upload("p1/návrh #1?.pdf", b"content")
    assert inbox.bucket == dropped["bucket"]
    assert inbox.read(dropped["name"], dropped["generation"], max_bytes=7) == b"content"
    assert inbox.read(dropped["name"], None, max_bytes=7) == b"content"


def test_a_replaced_or_absent_file_is_not_found(inbox, cloud_project):
    first = cloud_project.upload("p1/a.pdf", b"first")
    cloud_project.upload("p1/a.pdf", b"second")
    with pytest.raises(NotFoundError):
        inbox.read("p1/a.pdf", first["generation"], max_bytes=99)
    with pytest.raises(NotFoundError):
        inbox.read("p1/b.pdf", None, max_bytes=99)


def test_a_file_past_the_limit_is_refused(inbox, cloud_project):
    cloud_project.upload("p1/a.pdf", b"content")
    with pytest.raises(TooLargeError):
        inbox.read("p1/a.pdf", None, max_bytes=6)


def test_a_file_put_at_a_signed_address_arrives_under_its_name(inbox):
    signed = inbox.sign_upload("p1/návrh #1.pdf", content_type="application/pdf", max_bytes=99)
    assert call("PUT", signed.url, headers=signed.headers, data=b"content").ok
    assert inbox.read("p1/návrh #1.pdf", None, max_bytes=99) == b"content"


def test_deleting_a_folder_spares_its_namesakes(inbox, cloud_project):
    for name in ("p1/a", "p1/deep/b", "p10/a"):
        cloud_project.upload(name, b"x")
    inbox.delete_folder("p1")
    assert [each["name"] for each in cloud_project.uploads()] == ["p10/a"]
