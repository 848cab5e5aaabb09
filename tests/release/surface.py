"""All that programs may rely on, one line each: `name: parameters`. `=` marks an optional one.

After adding to it, `make surface` pins the additions.
"""

import inspect
from dataclasses import fields, is_dataclass
from importlib import import_module
from pathlib import Path

PINNED = Path(__file__).with_name("surface.txt")
MODULES = ("papertide", "papertide.graph", "papertide.parsing", "papertide.tasks")
# Not exported, but handed out by `Library` and `Reader`.
HANDED_OUT = (
    "papertide.daily.desk.Desk",
    "papertide.daily.secrets.Secrets",
    "papertide.delivery.api.Delivery",
    "papertide.reader.Reply",
    "papertide.records.document.Document",
    "papertide.records.search.Hit",
    "papertide.records.search.Related",
    "papertide.upkeep.api.Upkeep",
)


def current():
    from papertide.config import KEYS

    return dict([*_python(), *_commands(), *_routes(), *((f"setting {key}", []) for key in KEYS)])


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
    for module in map(import_module, MODULES):
        for name in module.__all__:
            yield from _described(f"{module.__name__}.{name}", getattr(module, name))
    for path in HANDED_OUT:
        module, _, name = path.rpartition(".")
        yield from _members(name, getattr(import_module(module), name))


def _described(name, value):
    is_ours = inspect.isfunction(value.__init__ if inspect.isclass(value) else value)
    # A model's fields are its parameters, and are listed below.
    yield name, _parameters(value) if is_ours and not hasattr(value, "model_fields") else []
    if inspect.isclass(value):
        yield from _members(name, value)


def _members(name, kind):
    own = (vars(each) for each in kind.__mro__ if each.__module__.startswith("papertide"))
    names = {member for members in own for member in members}
    names |= {each.name for each in fields(kind)} if is_dataclass(kind) else set()
    for member in sorted(names | set(getattr(kind, "model_fields", ()))):
        if not member.startswith(("_", "model_")):
            value = getattr(kind, member, None)
            yield f"{name}.{member}", _parameters(value) if inspect.isroutine(value) else []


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

    from papertide.cli.app import app

    command = command or get_command(app)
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
    from papertide.web.app import create_app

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


if __name__ == "__main__":
    import os
    import tempfile

    with tempfile.TemporaryDirectory() as os.environ["PAPERTIDE_HOME"]:
        surface = current()
    if broken := breaks(pinned(), surface):
        raise SystemExit("\n".join(["These were released, and must keep working:", *broken]))
    lines = (" ".join([f"{name}:", *parameters]) for name, parameters in surface.items())
    PINNED.write_text("\n".join(lines) + "\n", encoding="utf-8")
