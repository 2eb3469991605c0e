"""Every query that Picoline sends to Firestore. The emulator needs no indexes, but production does."""

from collections.abc import Sequence
from typing import Any

from google.cloud.firestore_v1 import Client, FieldFilter, Query
from google.cloud.firestore_v1.base_vector_query import DistanceMeasure
from google.cloud.firestore_v1.vector import Vector

from picoline.adapters.google.firestore_layout import space_path

VECTORS = "_vectors"


def page_query(client: Client, space: str, kind: str, *, prefix: str, after: str | None, limit: int) -> Query:
    """Needs the ascending index on `order`, with collection scope."""
    comparison, start = (">", after) if after is not None and after >= prefix else (">=", prefix)
    return (
        client.collection(f"{space_path(space)}/{kind}")
        .where(filter=FieldFilter("order", comparison, start))
        .where(filter=FieldFilter("order", "<", prefix + "\U0010ffff"))
        .order_by("order")
        .limit(limit)
    )


def due_query(client: Client, kind: str, *, until: float, limit: int) -> Query:
    """Needs the ascending index on `due_at`, with collection-group scope."""
    group: Query = client.collection_group(kind)
    return group.where(filter=FieldFilter("due_at", "<=", until)).order_by("due_at").limit(limit)


def vectors_query(client: Client, space: str, model: str) -> Query:
    """Needs the ascending index on `model`, with collection scope."""
    return client.collection(f"{space_path(space)}/{VECTORS}").where(filter=FieldFilter("model", "==", model))


def nearest_query(client: Client, space: str, model: str, vector: Sequence[float], limit: int) -> Any:
    """Needs the vector index on `model` and `embedding`."""
    return (
        vectors_query(client, space, model)
        .select(["article", "distance"])
        .find_nearest(
            "embedding", Vector(vector), limit, DistanceMeasure.COSINE, distance_result_field="distance"
        )
    )
