"""Finds the modules that declare routes, and imports only those that a request could be for.

A module's source only says whether it is worth importing. What is served is always its `routes` object.
"""

import ast
import pkgutil
import re
from collections.abc import Iterable
from functools import cache
from importlib import import_module
from pathlib import Path

from picoline.web import pages, routes
from picoline.web.routing import API, Route


def all_routes() -> tuple[Route, ...]:
    return _declared_in(_paths_by_module())


def routes_near(path: str) -> tuple[Route, ...]:
    """The routes of each module whose source could mean this path."""
    return _declared_in(name for name, paths in _paths_by_module().items() if re.fullmatch(paths, path))


def _declared_in(modules: Iterable[str]) -> tuple[Route, ...]:
    return tuple(route for name in modules for route in import_module(name).routes.declared)


@cache
def _paths_by_module() -> dict[str, str]:
    return {
        f"{package.__name__}.{module.name}": _paths(Path(folder, f"{module.name}.py"))
        for package in (routes, pages)
        for folder in package.__path__
        for module in pkgutil.iter_modules([folder])
    }


def _paths(file: Path) -> str:
    """A pattern for the paths in a module's decorators. What the source does not spell out fits any path."""
    names: dict[str, str] = {}

    def pattern(node: ast.expr) -> str:
        match node:
            case ast.Constant(str(text)):
                return "[^/]+".join(map(re.escape, re.split(r"\{\w+\}", text)))
            case ast.BinOp(left, ast.Add(), right):
                return pattern(left) + pattern(right)
            case ast.Name(name) if name in names:
                return names[name]
            case ast.Call(ast.Name("Routes"), [], []):
                return API
            case ast.Call(ast.Name("Routes"), [], [ast.keyword("prefix", prefix)]):
                return pattern(prefix)
        return ".*"

    source = file.read_text("utf-8") if file.is_file() else ""
    paths = []
    for statement in ast.parse(source).body:
        match statement:
            case ast.Assign([ast.Name(name)], value):
                names[name] = pattern(value)
            case ast.FunctionDef(decorator_list=decorators):
                for decorator in decorators:
                    match decorator:
                        case ast.Call(ast.Attribute(ast.Name("routes") as owner), [path, *_]):
                            paths.append(pattern(owner) + pattern(path))
    return "|".join(paths) if 0 < len(paths) == len(re.findall(r"(?<![\w.])routes\.\w", source)) else ".*"
