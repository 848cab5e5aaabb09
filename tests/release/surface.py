"""All that programs may rely on, one line each: `name: parameters`. `=` marks an optional one.

A class that is not exported goes by the path that reaches it, so that it can be renamed and moved:
`papertide.Profile.directions.name` is the `name` of each of a profile's `directions`.
After adding to it, `make surface` pins the additions.
"""

import inspect
from importlib import import_module
from pathlib import Path

from release.members import members, returned

PINNED = Path(__file__).with_name("surface.txt")
MODULES = ("papertide", "papertide.graph", "papertide.parsing", "papertide.tasks")
# Named by a release's docs, and served by `_compat`.
OLD_PATHS = {
    "adapting.update": "adapt",
    "recommending.ranking": "Ranking",
    "records.document": "Author Document Figure Mention Paragraph Reference Section Table",
}
# Paths that go by a short name in the pinned file, whatever their classes are called.
HANDED_OUT = {
    "papertide.Reader.desk": "Desk",
    "papertide.Library.secrets": "Secrets",
    "papertide.Library.delivery": "Delivery",
    "papertide.Reader.feedback": "Reply",
    "papertide.parsing.parse_file": "Document",
    "papertide.Library.search": "Hit",
    "papertide.Library.similar": "Related",
    "papertide.Library.upkeep": "Upkeep",
}


def current():
    from papertide.core.config import KEYS

    settings = ((f"setting {key}", []) for key in KEYS)
    return dict([*_python(), *_commands(), *_routes(), *_tools(), *settings])


def pinned():
    lines = (line.rpartition(":") for line in PINNED.read_text(encoding="utf-8").splitlines())
    return {name: parameters.split() for name, _, parameters in lines}


def breaks(old, new):
    """What a program written against `old` would no longer be able to do."""
    return [
        f"{name}: {' '.join(parameters)}"
        for name, parameters in old.items()
        if name not in new or not _accepts(new[name], parameters)
    ]


def _accepts(new, old):
    def positional(parameters):
        return [each.rstrip("=") for each in parameters[: [*parameters, "*"].index("*")]]

    return (
        positional(new)[: len(positional(old))] == positional(old)
        and all(each in new or f"{each}=" in new for each in old if each != "*")
        and all(each in old or each.endswith("=") or each == "*" for each in new)
    )


def _python():
    described, reached = set(), {}
    for module in map(import_module, MODULES):
        for name in module.__all__:
            path, value = f"{module.__name__}.{name}", getattr(module, name)
            is_ours = inspect.isfunction(value.__init__ if inspect.isclass(value) else value)
            # A model's fields are its parameters, and are listed below.
            yield path, _parameters(value) if is_ours and not hasattr(value, "model_fields") else []
            if inspect.isclass(value):
                described.add(value)
                yield from _members(path, value, reached)
            elif is_ours:
                reached[path] = returned(value)
    yield from _handed_out(reached, described)
    for path, names in OLD_PATHS.items():
        module = import_module(f"papertide.{path}")
        yield from ((f"{module.__name__}.{n}", []) for n in names.split() if hasattr(module, n))


def _handed_out(reached, described):
    """Each class once, under its pinned path if it has one, and else under the nearest."""
    released = {name.rpartition(".")[0] for name in pinned()}
    paths = {name: reached.pop(path) for path, name in HANDED_OUT.items()} | reached
    while paths:
        path = min(paths, key=lambda path: path not in released)
        kinds = paths.pop(path)
        if path in released or not described.issuperset(kinds):
            described.update(kinds)
            for kind in kinds:
                yield from _members(path, kind, paths)


def _members(path, kind, reached):
    """Their lines. The classes that they hand out are added to `reached`."""
    for name, kinds in members(kind).items():
        value = getattr(kind, name, None)
        yield f"{path}.{name}", _parameters(value) if inspect.isroutine(value) else []
        reached.setdefault(f"{path}.{name}", []).extend(kinds)


def _parameters(function):
    try:
        parameters = inspect.signature(function).parameters.values()
    except TypeError:  # A cached property.
        return []
    words = []
    for each in parameters:
        if each.kind >= each.KEYWORD_ONLY and "*" not in words:
            words.append("*")
        is_required = each.default is each.empty and not str(each).startswith("*")
        words += [each.name + "=" * (not is_required)] * (each.name != "self")
    return words


def every_command(command=None, name="papertide"):
    from typer.main import get_command

    from papertide.frontends.cli.commands import cli

    command = command or get_command(cli)
    yield name, command
    for word, each in getattr(command, "commands", {}).items():
        yield from every_command(each, f"{name} {word}")


def _commands():
    for name, command in every_command():
        arguments = [each for each in command.params if each.param_type_name == "argument"]
        options = [each for each in command.params if each not in arguments]
        places = [f"{n}" + "=" * (not each.required) for n, each in enumerate(arguments, 1)]
        flags = [f + "=" * (not o.required) for o in options for f in (*o.opts, *o.secondary_opts)]
        yield name, [*places, "*", *flags]


def _routes():
    from papertide import Library
    from papertide.frontends.web.server import create_app

    with Library() as library:
        document = create_app(library).openapi()
    for path, operations in document["paths"].items():
        for method, operation in operations.items():
            asked = {p["name"]: p["required"] for p in operation.get("parameters", ())}
            for body in operation.get("requestBody", {}).get("content", {}).values():
                name = body["schema"].get("$ref", "").rpartition("/")[2]
                schema = document["components"]["schemas"].get(name, {})
                asked |= {f: f in schema.get("required", ()) for f in schema.get("properties", ())}
            yield f"{method.upper()} {path}", ["*", *(n + "=" * (not r) for n, r in asked.items())]


def _tools():
    from papertide.frontends.mcp.server import TOOLS

    for name, tool in TOOLS.items():
        fields = tool.model_fields.items()
        yield f"tool {name}", ["*", *(n + "=" * (not field.is_required()) for n, field in fields)]


if __name__ == "__main__":
    import os
    import tempfile

    from release import json_keys

    with tempfile.TemporaryDirectory() as os.environ["PAPERTIDE_HOME"]:
        surface = current()
    if broken := breaks(pinned(), surface):
        raise SystemExit("\n".join(["These were released, and must keep working:", *broken]))
    lines = (" ".join([f"{name}:", *parameters]) for name, parameters in surface.items())
    PINNED.write_text("\n".join(lines) + "\n", encoding="utf-8")
    json_keys.pin()
