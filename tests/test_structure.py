"""Rules of docs/architecture.md that the check of the layers cannot see."""

import ast
from collections import defaultdict
from pathlib import Path

import pytest
from release.surface import pinned

import papertide

SOURCE = Path(papertide.__file__).parent
MOST_IMPORTS_IN_FUNCTIONS = 79


@pytest.fixture(scope="module")
def modules():
    return {path: ast.parse(path.read_bytes()) for path in SOURCE.rglob("*.py")}


def test_a_public_class_name_is_used_once_unless_each_use_was_released(modules):
    defined, released = defaultdict(list), defaultdict(int)
    for path, tree in modules.items():
        for node in tree.body:
            if isinstance(node, ast.ClassDef) and not node.name.startswith("_"):
                defined[node.name].append(path.relative_to(SOURCE).as_posix())
    for name in pinned():
        released[name.rpartition(".")[2]] += 1
    twice = {name: paths for name, paths in defined.items() if len(paths) > max(released[name], 1)}
    assert twice == {}


def test_few_imports_stand_inside_functions(modules):
    inside = {
        (path, node.lineno)
        for path, tree in modules.items()
        for function in ast.walk(tree)
        if isinstance(function, ast.FunctionDef | ast.AsyncFunctionDef)
        for node in ast.walk(function)
        if isinstance(node, ast.Import | ast.ImportFrom)
    }
    assert len(inside) <= MOST_IMPORTS_IN_FUNCTIONS
