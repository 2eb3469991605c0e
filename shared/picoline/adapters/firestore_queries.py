"""Every query that Picoline sends to Firestore. The emulator needs no indexes, but production does."""

from google.cloud.firestore_v1 import Client, FieldFilter, Query

from picoline.adapters.firestore_layout import space_path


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
