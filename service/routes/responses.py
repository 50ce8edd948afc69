"""Replies encoded by msgspec, and their description in OpenAPI."""

from typing import Any

import msgspec
from fastapi import Response

from weakside.feeds.address import Problem

REFERENCE = "#/components/schemas/{name}"
LINES = "application/x-ndjson"

schemas: dict[str, Any] = {}  # those that the routes refer to


def reply(body: object) -> Response:
    encoded = body if isinstance(body, bytes) else msgspec.json.encode(body)
    return Response(encoded, media_type="application/json")


def json_of(kind: Any, description: str = "OK") -> dict[str, Any]:
    (schema,), components = msgspec.json.schema_components([kind], ref_template=REFERENCE)
    schemas.update(components)
    return {"description": description, "content": {"application/json": {"schema": schema}}}


def gives(kind: Any) -> dict[int | str, dict[str, Any]]:
    return {200: json_of(kind)}


PROBLEMS: dict[int | str, dict[str, Any]] = {
    "4XX": json_of(Problem, "The request is refused"),
    503: json_of(Problem, "The store cannot be reached, or the service is too busy"),
}
