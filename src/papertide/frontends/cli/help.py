"""One spelling of arguments in every command's help."""

from typing import Any

from typer.core import TyperArgument, TyperGroup


class Commands(TyperGroup):
    """Writes arguments in capitals. Typer adds the brackets and dots."""

    def __init__(self, **settings: Any) -> None:
        super().__init__(**settings)
        _name_arguments(self)


def _name_arguments(group: TyperGroup) -> None:
    for command in group.commands.values():
        for each in command.params:
            if isinstance(each, TyperArgument):
                each.metavar = (each.metavar or each.name or "").strip("[].").upper()
        if isinstance(command, TyperGroup):
            _name_arguments(command)
