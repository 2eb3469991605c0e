"""A LoopbackServer step that plays Gemini's embeddings. Its shapes follow the SDK, not a recording."""

import re
import zlib

from picoline.core.ports.articles import Article
from tests.doubles.loopback import Response


def word_counts(request):
    """Texts that share words get similar vectors, which are not normalised, as Gemini's are not."""

    def embedding(part):
        values = [0.0] * part.get("embedContentConfig", part).get("outputDimensionality", 3072)
        for word in re.findall(r"\w+", part["content"]["parts"][0]["text"].lower()):
            values[zlib.crc32(word.encode()) % len(values)] += 3
        return {"values": values}

    if "requests" in request.json:
        return Response({"embeddings": [embedding(part) for part in request.json["requests"]]})
    return Response({"embedding": embedding(request.json)})


def texts_sent(server, task="RETRIEVAL_DOCUMENT"):
    parts = [part for request in server.requests for part in request.json.get("requests", [request.json])]
    return [
        part["content"]["parts"][0]["text"]
        for part in parts
        if part.get("embedContentConfig", part)["taskType"] == task
    ]


def papers(count):
    return [Article(pmid=str(1000 + n), title=f"Cohort number{n} followed for years") for n in range(count)]
