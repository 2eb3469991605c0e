from datetime import UTC, datetime
from pathlib import Path
from shutil import rmtree

from picoline.core.errors import NotFoundError, ServiceError, TooLargeError
from picoline.core.ports.blobs import SignedUpload


class FolderInbox:
    """An upload bucket in a folder, so that several processes can share it."""

    bucket = "uploads"

    def __init__(self, folder):
        self.root = Path(folder) / "inbox"
        self.down = False

    def upload(self, name, content, generation="1"):
        """Returns the data of the object's event."""
        (self.root / name).mkdir(parents=True, exist_ok=True)
        (self.root / name / generation).write_bytes(content)
        return {"bucket": self.bucket, "name": name, "generation": generation}

    def read(self, name, generation, *, max_bytes):
        path = self.root / name / generation
        if self.down:
            raise ServiceError("The bucket is down.")
        if not path.exists():
            raise NotFoundError("No such object.")
        if path.stat().st_size > max_bytes:
            raise TooLargeError("The file is too large.")
        return path.read_bytes()

    def sign_upload(self, name, *, content_type, max_bytes):
        return SignedUpload(name, {"Content-Type": content_type}, datetime.now(UTC))

    def delete_folder(self, folder):
        if (self.root / folder).exists():
            rmtree(self.root / folder)
