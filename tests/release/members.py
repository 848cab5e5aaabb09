"""The public members of our classes, and which of our classes each one hands out."""

import ast
import inspect
import sys
import textwrap
from functools import cache, cached_property
from typing import Annotated, ForwardRef, Literal, get_args, get_origin


def members(kind):
    """Its methods, properties, fields and instance attributes, by name, in order."""
    found = {}
    for base in reversed([base for base in kind.__mro__ if _is_ours(base)]):
        declared = {name: _annotation_of(value) for name, value in vars(base).items()}
        declared |= _instance_attributes(base) | inspect.get_annotations(base)
        for name, annotation in declared.items():
            if not name.startswith(("_", "model_")):
                found[name] = _classes(annotation, base.__module__) or found.get(name, [])
    return dict(sorted(found.items()))


def returned(function):
    return _classes(_annotation_of(function), function.__module__)


def _is_ours(kind):
    return inspect.isclass(kind) and kind.__module__.partition(".")[0] == "papertide"


def _annotation_of(value):
    if isinstance(value, property | cached_property):
        value = value.fget if isinstance(value, property) else value.func
    value = inspect.unwrap(value) if inspect.isroutine(value) else None
    return getattr(value, "__annotations__", {}).get("return")


def _instance_attributes(kind):
    """What `__init__` sets, with the type that it declares, constructs or was given."""
    init = vars(kind).get("__init__")
    if not inspect.isfunction(init) or not init.__code__.co_filename.endswith(".py"):
        return {}
    found = {}
    for node in ast.walk(ast.parse(textwrap.dedent(inspect.getsource(init)))):
        match node:
            case ast.AnnAssign(ast.Attribute(ast.Name("self"), name), annotation):
                found[name] = ast.unparse(annotation)
            case ast.Assign([ast.Attribute(ast.Name("self"), name)], ast.Call(called)):
                found[name] = ast.unparse(called)
            case ast.Assign([ast.Attribute(ast.Name("self"), name)], ast.Name(given)):
                found[name] = init.__annotations__.get(given)
            case ast.Attribute(ast.Name("self"), name, ast.Store()):
                found.setdefault(name, None)
    return found


def _classes(annotation, module):
    """Those of ours that an annotation names, at any depth."""
    if isinstance(annotation, ForwardRef):
        annotation = annotation.__forward_arg__
    if isinstance(annotation, str):
        parts = _named(ast.parse(annotation, mode="eval").body, _namespace(module))
    elif get_origin(annotation) is Literal:
        parts = []
    elif origin := get_origin(annotation):
        parts = get_args(annotation)[:1] if origin is Annotated else [origin, *get_args(annotation)]
    else:
        return [annotation] if _is_ours(annotation) else []
    return list(dict.fromkeys(kind for part in parts for kind in _classes(part, module)))


def _named(node, namespace):
    """Evaluating a quoted annotation would import the heavy libraries that it mentions."""
    match node:
        case ast.Name(name):
            return [namespace.get(name)]
        case ast.Attribute(value, name):
            owners = [owner for owner in _named(value, namespace) if inspect.ismodule(owner)]
            return [getattr(m, name) for m in owners if m.__name__.startswith("papertide")]
    return [value for child in ast.iter_child_nodes(node) for value in _named(child, namespace)]


@cache
def _namespace(module):
    """A module's names, with those of ours that it imports only under `TYPE_CHECKING`."""
    namespace = dict(vars(sys.modules[module]))
    for node in ast.parse(inspect.getsource(sys.modules[module])).body:
        if isinstance(node, ast.If) and ast.unparse(node.test).endswith("TYPE_CHECKING"):
            for statement in map(ast.unparse, node.body):
                if statement.startswith(("from papertide", "from .")):
                    exec(statement, namespace)
    return namespace
