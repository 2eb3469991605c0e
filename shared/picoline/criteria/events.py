"""The two events that open and close an extraction."""

from pydantic import BaseModel


class ProtocolUploaded(BaseModel):
    protocol_id: str
    file_uri: str
    title: str


class CriteriaExtracted(BaseModel):
    batch_id: str
    protocol_id: str
    criteria_ids: list[str]
    criteria_count: int
