"""Commands about the home itself: config, doctor, backup, restore, prune, readers and usage."""

import os
from pathlib import Path
from typing import Annotated

import typer

from papertide import app, core
from papertide.app import maintenance
from papertide.core import records
from papertide.core.errors import InputError
from papertide.core.files import file_errors, typed_path, write_text
from papertide.core.text import counted, tidy
from papertide.frontends.cli import common
from papertide.frontends.cli.common import JsonFlag, show, show_json, show_result, warn


def _home() -> Path:
    """For commands that open no library, which would itself end a restore that was killed."""
    home = core.config.default_home()
    if os.path.lexists(home / core.config.RESTORE_MARK):
        maintenance.restoring.settle(home, common.PROGRESS)
    return home


def _keys(incomplete: str) -> list[str]:
    return [key for key in core.config.KEYS if key.startswith(incomplete)]


Key = Annotated[
    str, typer.Argument(metavar="KEY", help="Such as digest.size.", autocompletion=_keys)
]
Name = Annotated[str, typer.Argument(metavar="NAME", help="The reader.")]
Force = Annotated[bool, typer.Option("--force", help="Overwrite the file if it exists.")]


def settings(context: typer.Context, as_json: JsonFlag = False) -> None:
    """Show the settings, or change one."""
    if context.invoked_subcommand:
        return
    home = _home()
    rows = list(core.config.describe(core.config.load_settings(home)))
    if as_json:
        show_json({key: value for key, value, _ in rows})
    else:
        show(f"Settings file: {home / core.config.SETTINGS_FILE}")
        common.show_table(["Setting", "Value", "Meaning"], rows)


def get_setting(key: Key, as_json: JsonFlag = False) -> None:
    """Print one setting."""
    rows = core.config.describe(core.config.load_settings(_home()))
    value = {name: value for name, value, _ in rows}[core.config.known_key(key)]
    if as_json:
        show_json(value)
    else:
        print(value)


def set_setting(
    key: Key, value: Annotated[str, typer.Argument(metavar="VALUE", help="Such as 15.")]
) -> None:
    """Change a setting in the file."""
    core.config.save_setting(_home(), key, value)
    key = core.config.known_key(key)
    show(f"Saved {key}.")
    if os.environ.get(core.config.variable(key), "").strip():
        warn(f"{core.config.variable(key)} is set, and overrides the file.")


def unset_setting(key: Key) -> None:
    """Return a setting to its default."""
    core.config.save_setting(_home(), key, None)
    show("Removed it from the file.")


def doctor(
    live: Annotated[
        bool, typer.Option("--live", help="Send each service one request, and check its reply.")
    ] = False,
    as_json: JsonFlag = False,
) -> None:
    """Check settings, store, models, sources, channels and schedule. Exits with 1 on a fault."""
    findings = []
    home = _home()
    for finding in maintenance.doctor.examine(home, app.home.local_now, common.PROGRESS, live=live):
        findings.append(finding)
        if not as_json:
            state = finding.state.upper() if finding.state == "fault" else finding.state
            remedy = [f"{'':23}→ {finding.remedy}"] if finding.remedy else []
            show(f"{state:7}{finding.area:16}{tidy(finding.text)}", *remedy)
    faults = sum(finding.state == "fault" for finding in findings)
    summary = f"{counted(faults, 'fault')} found." if faults else "No fault found."
    show_result(as_json, findings, "", summary)
    raise typer.Exit(1 if faults else 0)


def backup(
    path: Annotated[
        str,
        typer.Argument(
            metavar="PATH", help="A file or a folder; by default `backups` in the home."
        ),
    ] = "",
    force: Force = False,
    as_json: JsonFlag = False,
) -> None:
    """Save the store and the settings in one file, also while they are in use."""
    if path.rstrip().endswith(("/", os.sep)):
        with file_errors(folder := typed_path(path), "make"):
            folder.mkdir(parents=True, exist_ok=True)
    place, now = typed_path(path) if path else None, app.home.local_now()
    made = maintenance.backups.back_up(_home(), place, now, common.PROGRESS, overwrite=force)
    advice = "It holds your secrets too; keep it private."
    show_result(as_json, made, f"Saved {made.words} in {made.path}.", advice)


def restore(
    path: Annotated[str, typer.Argument(metavar="PATH", help="A file that `backup` wrote.")],
    replace: Annotated[
        bool, typer.Option("--replace", help="Replace what the home holds, after saving it.")
    ] = False,
    as_json: JsonFlag = False,
) -> None:
    """Fill this home from a backup. A home that holds anything needs --replace."""
    home = _home()
    done = maintenance.restoring.restore(
        home, typed_path(path), app.home.local_now(), common.PROGRESS, overwrite=replace
    )
    kept = [f"What was here is kept in {done.previous}."] if done.previous else []
    show_result(as_json, done, f"Restored {done.words}.", *kept)


def prune(as_json: JsonFlag = False) -> None:
    """Delete now the untouched papers that are older than the setting keep_days."""
    with common.open_library() as library:
        count = library.upkeep.prune()
    show_result(as_json, {"pruned": count}, f"Deleted {counted(count, 'untouched paper')}.")


def readers(context: typer.Context, as_json: JsonFlag = False) -> None:
    """List the readers who share this home, or export or delete one."""
    if context.invoked_subcommand:
        return
    with common.open_library() as library:
        names = library.readers()
    show_result(as_json, names, *names or ["There is no reader yet."])


def export_reader(
    name: Name,
    path: Annotated[str, typer.Argument(metavar="PATH", help="By default, standard output.")] = "",
    force: Force = False,
    as_json: JsonFlag = False,
) -> None:
    """Write all that is stored about a reader, except secrets, as JSON."""
    with common.open_library() as library:
        text = library.upkeep.export_reader(library.reader(name).name)
    if not path:
        print(text)
        return
    file = maintenance.backups.require_new(typed_path(path), overwrite=force)
    write_text(file, text)
    show_result(as_json, {"path": file}, f"Wrote {file}.")


def delete_reader(
    name: Name,
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask.")] = False,
    as_json: JsonFlag = False,
) -> None:
    """Delete a reader, with all their feedback, digests, reports and channels, for good."""
    if not name.strip():
        raise InputError("Name the reader to delete.")
    with common.open_library() as library:
        name = library.reader(name).name
        if not (yes or common.is_interactive()):
            raise InputError(f"Deleting {name} cannot be undone. Confirm it with --yes.")
        if not yes:
            typer.confirm(f"Delete {name} for good?", abort=True, err=True)
        library.upkeep.delete_reader(name)
    line = f"Deleted {name}. Backups and notes folders were not touched."
    show_result(as_json, {"deleted": name}, line)


def usage(
    days: Annotated[int, typer.Option(min=1, help="How many days to go back.")] = 30,
    as_json: JsonFlag = False,
) -> None:
    """Show the tokens that language models took, by day and purpose."""
    with common.open_library() as library:
        rows, budget = library.usage(days), library.settings.llm.daily_tokens
        today = records.maintenance.budgeted_tokens(library.usage(1))
    if as_json:
        show_json({"today": today, "daily_tokens": budget, "usage": rows})
        return
    if not rows:
        show(f"No language model was asked in the last {counted(days, 'day')}.")
        return
    table = []
    for row in rows:
        counts = (row.calls, row.parsed, row.failed, row.prompt_tokens, row.completion_tokens)
        table.append([row.day, row.purpose, row.model, *(f"{count:,}" for count in counts)])
    columns = ("Day", "Purpose", "Model", "Calls", "Parsed", "Failed", "Tokens in", "Tokens out")
    common.show_table(columns, table)
    show(f"Today: {today:,} tokens" + (f" of {budget:,}." if budget else ", with no limit."))
