"""A route is a typed function. Validation, access checks and the OpenAPI document follow from its signature.

| Parameter | Receives |
|---|---|
| `app: App`, `user: str` | The services, and who is calling |
| `project: Project` | The project named by `project_id` in the path, body or query |
| `body: Model`, `query: Model` | The validated JSON body (a form, on a page) and query string |
| `file: UploadedFile` | The multipart field `file` |
| a `{name}` of the path | That part of the path, as `str` or `int` |

It returns a Pydantic model, a `Download`, None (204) or a `flask.Response`. Every route needs a signed-in
caller unless it is declared public. Any `project_id`, asked for or not, must be of a project in which the
caller has the role that the route `needs`: unless it says otherwise, a viewer for a GET, and else an owner.
"""

import re
from collections.abc import Callable, Container
from dataclasses import dataclass
from functools import partial
from typing import Any, Protocol, TypeVar, get_type_hints

from pydantic import BaseModel, ConfigDict

from picoline.core.ports.blobs import Stream
from picoline.core.teams import Role

API = "/api/v1"
PROJECT_ID = "project_id"
_PLACEHOLDER = re.compile(r"\{(\w+)\}")
_PROVIDED = {"app", "user", "project", "body", "query", "file"}

Handler = TypeVar("Handler", bound=Callable[..., object])


class Body(BaseModel):
    """A base for request bodies, under which a misspelt field is an error instead of a silent no-op."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)


@dataclass(frozen=True)
class UploadedFile:
    name: str
    content: bytes


@dataclass(frozen=True)
class Download:
    content: bytes | Stream
    file_name: str
    media_type: str


@dataclass(frozen=True, eq=False)
class Route:
    method: str
    path: str
    handler: Callable[..., object]
    parameters: dict[str, Any]
    reply: Any
    status: int
    public: bool
    produces: tuple[str, ...]
    needs: Role

    @property
    def name(self) -> str:
        return f"{'page_' if self.is_page else ''}{self.group}_{self.handler.__name__}"

    @property
    def group(self) -> str:
        return self.handler.__module__.rpartition(".")[2]

    @property
    def is_page(self) -> bool:
        return not self.path.startswith(API)

    @property
    def is_strict(self) -> bool:
        """Whether it refuses what it would not read. Links and probes gather parameters on the way."""
        return not (self.is_page or self.public)

    @property
    def body(self) -> type[BaseModel] | None:
        return self.parameters.get("body")

    @property
    def query(self) -> type[BaseModel] | None:
        return self.parameters.get("query")

    @property
    def path_types(self) -> dict[str, type]:
        return {name: self.parameters.get(name, str) for name in _PLACEHOLDER.findall(self.path)}

    @property
    def project_sources(self) -> list[str]:
        """Which of "path", "body" and "query" name a project."""
        fields: dict[str, Container[str]] = {
            "path": self.path_types,
            "body": self.body.model_fields if self.body else {},
            "query": self.query.model_fields if self.query else {},
        }
        return [source for source, names in fields.items() if PROJECT_ID in names]

    @property
    def rule(self) -> str:
        """The path as Flask writes it."""
        types = self.path_types
        return _PLACEHOLDER.sub(
            lambda name: f"<{'int' if types[name[1]] is int else 'string(maxlength=200)'}:{name[1]}>",
            self.path,
        )


class _Declare(Protocol):
    def __call__(
        self,
        path: str,
        *,
        status: int = 200,
        public: bool = False,
        produces: tuple[str, ...] = (),
        needs: Role | None = None,
    ) -> Callable[[Handler], Handler]:
        """`produces` names the media types of a `Download` or a stream."""


class Routes:
    """A module's routes. With `prefix=""` they are pages, which the OpenAPI document leaves out."""

    def __init__(self, prefix: str = API) -> None:
        self._prefix = prefix
        self.declared: list[Route] = []
        self.get: _Declare = partial(self._route, "GET")
        self.post: _Declare = partial(self._route, "POST")
        self.put: _Declare = partial(self._route, "PUT")
        self.patch: _Declare = partial(self._route, "PATCH")
        self.delete: _Declare = partial(self._route, "DELETE")

    def _route(
        self,
        method: str,
        path: str,
        *,
        status: int = 200,
        public: bool = False,
        produces: tuple[str, ...] = (),
        needs: Role | None = None,
    ) -> Callable[[Handler], Handler]:
        role = needs or ("viewer" if method == "GET" else "owner")

        def declare(handler: Handler) -> Handler:
            parameters = get_type_hints(handler)
            reply = parameters.pop("return")
            code = 204 if reply is type(None) else status
            route = Route(
                method, self._prefix + path, handler, parameters, reply, code, public, produces, role
            )
            _check(route)
            self.declared.append(route)
            return handler

        return declare


def _check(route: Route) -> None:
    """A route that could slip past the ownership check stops its module from loading."""
    if unknown := route.parameters.keys() - _PROVIDED - route.path_types.keys():
        raise TypeError(f"{route.name} asks for {sorted(unknown)}, which nothing provides.")
    if "/projects/{" in route.path and "/projects/{project_id}" not in route.path:
        raise TypeError(f"{route.name} must call the project's id {PROJECT_ID}.")
    if len(route.project_sources) > 1:
        raise TypeError(f"{route.name} takes {PROJECT_ID} from more than one place.")
    if "project" in route.parameters and not route.project_sources:
        raise TypeError(f"{route.name} asks for a project but takes no {PROJECT_ID}.")
    if route.public and (route.project_sources or "user" in route.parameters):
        raise TypeError(f"{route.name} is public, so it has no user and no project.")
