"""`doctor`, `backup`, `restore`, and the export and deletion of a reader."""

import datetime as dt
import os
from dataclasses import asdict
from typing import Annotated

import typer

from papertide.core.errors import InputError
from papertide.core.files import file_errors, write_text
from papertide.core.text import counted, tidy
from papertide.frontends.cli import settings
from papertide.frontends.cli.common import is_interactive, open_library, typed_path
from papertide.frontends.cli.output import JsonFlag, TerminalProgress, show, show_json

Name = Annotated[str, typer.Argument(metavar="NAME", help="The reader.")]
Force = Annotated[bool, typer.Option("--force", help="Overwrite the file if it exists.")]

app = typer.Typer(rich_markup_mode=None)
readers = typer.Typer(rich_markup_mode=None)
app.add_typer(readers, name="readers")


@app.command()
def doctor(as_json: JsonFlag = False) -> None:
    """Check settings, store, models, sources, channels and schedule. Exits with 1 on a fault."""
    from papertide.app.maintenance.doctor import examine
    from papertide.core.config import default_home

    findings = []
    for finding in examine(default_home(), _now, TerminalProgress()):
        findings.append(finding)
        if not as_json:
            state = finding.state.upper() if finding.state == "fault" else finding.state
            remedy = [f"{'':23}→ {finding.remedy}"] if finding.remedy else []
            show(f"{state:7}{finding.area:16}{tidy(finding.text)}", *remedy)
    faults = sum(finding.state == "fault" for finding in findings)
    if as_json:
        show_json(list(map(asdict, findings)))
    else:
        show("", f"{counted(faults, 'fault')} found." if faults else "No fault found.")
    raise typer.Exit(1 if faults else 0)


@app.command()
def backup(
    path: Annotated[
        str, typer.Argument(help="A file or a folder; by default `backups` in the home.")
    ] = "",
    force: Force = False,
    as_json: JsonFlag = False,
) -> None:
    """Save the store and the settings in one file, also while they are in use."""
    if path.rstrip().endswith(("/", os.sep)):
        with file_errors(folder := typed_path(path), "make"):
            folder.mkdir(parents=True, exist_ok=True)
    with open_library() as library:
        made = library.upkeep.backup(typed_path(path) if path else None, overwrite=force)
    if as_json:
        show_json(asdict(made))
    else:
        show(f"Saved {made.words} in {made.path}.", "It holds your secrets too; keep it private.")


@app.command()
def restore(
    path: Annotated[str, typer.Argument(help="A file that `backup` wrote.")],
    replace: Annotated[
        bool, typer.Option("--replace", help="Replace what the home holds, after saving it.")
    ] = False,
    as_json: JsonFlag = False,
) -> None:
    """Fill this home from a backup. A home that holds anything needs --replace."""
    from papertide.app.maintenance import upkeep
    from papertide.core.config import default_home

    done = upkeep.restore(
        default_home(), typed_path(path), _now(), TerminalProgress(), overwrite=replace
    )
    if as_json:
        show_json(asdict(done))
    else:
        kept = [f"What was here is kept in {done.previous}."] if done.previous else []
        show(f"Restored {done.words}.", *kept)


@readers.callback(invoke_without_command=True)
def list_readers(context: typer.Context, as_json: JsonFlag = False) -> None:
    """List the readers who share this home, or export or delete one."""
    if not context.invoked_subcommand:
        settings.readers(as_json)


@readers.command()
def export(
    name: Name,
    path: Annotated[str, typer.Argument(help="By default, standard output.")] = "",
    force: Force = False,
    as_json: JsonFlag = False,
) -> None:
    """Write all that is stored about a reader, except secrets, as JSON."""
    from papertide.app.maintenance.upkeep import require_new

    with open_library() as library:
        text = library.upkeep.export_reader(library.reader(name).name)
    if not path:
        print(text)
        return
    write_text(require_new(file := typed_path(path), overwrite=force), text)
    if as_json:
        show_json({"path": file})
    else:
        show(f"Wrote {file}.")


@readers.command()
def delete(
    name: Name,
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask.")] = False,
    as_json: JsonFlag = False,
) -> None:
    """Delete a reader, with all their feedback, digests, reports and channels, for good."""
    if not name.strip():
        raise InputError("Name the reader to delete.")
    with open_library() as library:
        name = library.reader(name).name
        if not (yes or is_interactive()):
            raise InputError(f"Deleting {name} cannot be undone. Confirm it with --yes.")
        if not yes:
            typer.confirm(f"Delete {name} for good?", abort=True, err=True)
        library.upkeep.delete_reader(name)
    if as_json:
        show_json({"deleted": name})
    else:
        show(f"Deleted {name}. Backups and notes folders were not touched.")


def _now() -> dt.datetime:
    return dt.datetime.now().astimezone()
