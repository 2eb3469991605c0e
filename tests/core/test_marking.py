"""A message that is not marked would reach a Czech or Hebrew page in English."""

import ast
import re

import pytest

from tests.templates import called, modules

NEVER_ON_A_PAGE = ("cli/", "mcp_server/", "criteria/standards/")
WARNS = re.compile(r"(warn|(warnings|notes)\.(append|insert)|\.note|\.because)$")


def error_classes():
    classes = [
        node for tree in modules().values() for node in ast.walk(tree) if isinstance(node, ast.ClassDef)
    ]
    names = {"PicolineError"}
    while more := {each.name for each in classes if names & set(map(ast.unparse, each.bases))} - names:
        names |= more
    return names


def messages_in(tree, errors):
    """The text given to each error, raised there or not, and to each warning."""
    for node in ast.walk(tree):
        if isinstance(node, ast.ClassDef) and node.name in errors:
            calls = (each for each in ast.walk(node) if isinstance(each, ast.Call) and each.args)
            yield from (each.args[0] for each in calls if ast.unparse(each.func) == "super().__init__")
        elif isinstance(node, ast.Call) and node.args:
            name = ast.unparse(node.func)
            if name.rpartition(".")[2] in errors or WARNS.search(name):
                yield from node.args


def unmarked_words(node, assigned, followed=()):
    if called(node) in ("_", "ngettext", "say", "to_say"):
        return
    if isinstance(node, ast.Constant) and isinstance(node.value, str):
        yield from re.findall(r"[A-Za-z]{2,} [A-Za-z]+|[A-Za-z]{2,}\.$", node.value)
    elif isinstance(node, ast.Name) and node.id not in followed:
        for value in assigned.get(node.id, ()):
            yield from unmarked_words(value, assigned, (*followed, node.id))
    elif isinstance(node, ast.IfExp):
        yield from (
            word for each in (node.body, node.orelse) for word in unmarked_words(each, assigned, followed)
        )
    elif isinstance(node, ast.JoinedStr | ast.FormattedValue | ast.BinOp | ast.BoolOp):
        for child in ast.iter_child_nodes(node):
            yield from unmarked_words(child, assigned, followed)


def unmarked(tree, errors):
    assigned = {}
    for node in ast.walk(tree):
        if isinstance(node, ast.Assign):
            assigned.setdefault(ast.unparse(node.targets[0]), []).append(node.value)
    return [each.lineno for each in messages_in(tree, errors) if any(unmarked_words(each, assigned))]


def test_every_error_and_warning_takes_a_marked_message():
    errors = error_classes()
    trees = {path: tree for path, tree in modules().items() if not path.startswith(NEVER_ON_A_PAGE)}
    assert [f"{path}:{line}" for path, tree in trees.items() for line in unmarked(tree, errors)] == []
    assert {"InputError", "TransientError", "CutOffError"} <= errors
    assert sum(len(list(messages_in(tree, errors))) for tree in trees.values()) > 400


@pytest.mark.parametrize(
    "code",
    [
        'raise InputError("No such file.")',
        'raise errors.InputError(f"{name} is empty") from None',
        'WHY = "It failed."\nraise InputError(WHY)',
        'error = InputError(_("It failed.") + " Try again.")',
        'raise InputError(_("It failed.") if known else "It broke.")',
        'class InputError(PicolineError):\n def __init__(self): super().__init__("It is full.")',
        'warnings.append(f"Line {number} is odd")',
    ],
)
def test_an_unmarked_message_is_noticed(code):
    assert len(unmarked(ast.parse(code), {"InputError"})) == 1
