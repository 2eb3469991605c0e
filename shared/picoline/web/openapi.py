"""The OpenAPI 3.1 document, derived from the routes' signatures."""

import inspect
from functools import cache
from http import HTTPStatus
from importlib.metadata import version
from typing import Any

from pydantic import BaseModel
from pydantic.json_schema import JsonSchemaMode, models_json_schema

from picoline.web.failures import Problem
from picoline.web.routing import Route

Json = dict[str, Any]
_Use = tuple[type[BaseModel], JsonSchemaMode]
_References = dict[tuple[Any, JsonSchemaMode], Json]

_SCHEMAS = "#/components/schemas/"
_FILE_FORM = {
    "type": "object",
    "required": ["file"],
    "properties": {"file": {"type": "string", "format": "binary"}},
}


@cache
def document(routes: tuple[Route, ...]) -> Json:
    api = [route for route in routes if not route.is_page]
    uses: list[_Use] = [(Problem, "serialization"), *(use for route in api for use in _models(route))]
    references, definitions = models_json_schema(list(dict.fromkeys(uses)), ref_template=_SCHEMAS + "{model}")
    schemas = definitions["$defs"]
    paths: dict[str, Json] = {}
    for route in api:
        paths.setdefault(route.path, {})[route.method.lower()] = _operation(route, references, schemas)
    return {
        "openapi": "3.1.0",
        "info": {"title": "Picoline", "version": version("picoline")},
        "security": [{"bearer": []}],
        "paths": paths,
        "components": {
            "schemas": schemas,
            "securitySchemes": {"bearer": {"type": "http", "scheme": "bearer", "bearerFormat": "JWT"}},
        },
    }


def _models(route: Route) -> list[_Use]:
    uses: list[_Use] = [(model, "validation") for model in (route.body, route.query) if model]
    if isinstance(route.reply, type) and issubclass(route.reply, BaseModel):
        uses.append((route.reply, "serialization"))
    return uses


def _operation(route: Route, references: _References, schemas: Json) -> Json:
    summary, _, description = (inspect.getdoc(route.handler) or "").partition("\n\n")
    operation: Json = {
        "operationId": route.name,
        "tags": [route.group],
        "summary": summary,
        "description": description,
        "parameters": _path_parameters(route),
        "responses": _responses(route, references),
    }
    if route.query:
        name = references[route.query, "validation"]["$ref"].removeprefix(_SCHEMAS)
        operation["parameters"] += _query_parameters(schemas[name])
    if route.body:
        required = any(field.is_required() for field in route.body.model_fields.values())
        operation["requestBody"] = {"required": required, **_json(references[route.body, "validation"])}
    if "file" in route.parameters:
        operation["requestBody"] = {
            "required": True,
            "content": {"multipart/form-data": {"schema": _FILE_FORM}},
        }
    if route.public:
        operation["security"] = []
    return operation


def _path_parameters(route: Route) -> list[Json]:
    return [
        {
            "name": name,
            "in": "path",
            "required": True,
            "schema": {"type": "integer" if kind is int else "string"},
        }
        for name, kind in route.path_types.items()
    ]


def _query_parameters(model: Json) -> list[Json]:
    return [
        {"name": name, "in": "query", "required": name in model.get("required", ()), "schema": schema}
        for name, schema in model["properties"].items()
    ]


def _responses(route: Route, references: _References) -> Json:
    success: Json = {"description": HTTPStatus(route.status).phrase}
    if reply := references.get((route.reply, "serialization")):
        success |= _json(reply)
    elif route.produces:
        success["content"] = {media_type: {} for media_type in route.produces}
    takes_content = route.body or "file" in route.parameters
    applies = {
        401: not route.public,
        403: not route.public,
        404: route.path_types or route.project_sources,
        409: route.method != "GET" and route.project_sources,
        413: takes_content,
        422: takes_content or route.query,
        429: not route.public,
    }
    problem = _json(references[Problem, "serialization"])
    return {
        str(route.status): success,
        **{
            str(code): {"description": HTTPStatus(code).phrase, **problem}
            for code in applies
            if applies[code]
        },
        "default": {"description": "Any other failure", **problem},
    }


def _json(schema: Json) -> Json:
    return {"content": {"application/json": {"schema": schema}}}
