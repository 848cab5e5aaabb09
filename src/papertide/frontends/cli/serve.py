"""`serve`, `secret` and `mcp`."""

import os
import sys
import webbrowser
from contextlib import suppress
from pathlib import Path
from threading import Thread
from typing import Annotated

import typer

from papertide import app, core, frontends
from papertide.frontends.cli.common import JsonFlag, ReaderName, open_library, show_json, warn


def serve(
    port: Annotated[
        int | None,
        typer.Option(min=0, max=65535, metavar="N", help="By default, that of web.url."),
    ] = None,
    host: Annotated[
        str, typer.Option(metavar="ADDRESS", help="Any but a loopback address needs secrets.")
    ] = "127.0.0.1",
    no_browser: Annotated[bool, typer.Option("--no-browser", help="Open no browser.")] = False,
    name: ReaderName = None,
) -> None:
    """Read your digests, reports and library in a browser."""
    from papertide.frontends.web import server
    from papertide.frontends.web.jobs import JobProgress

    def ready(address: str) -> None:
        print(f"Papertide is at {address} (Ctrl+C stops it)", flush=True)
        if not no_browser:
            # A text browser would not return until it is closed.
            Thread(target=webbrowser.open, args=(address,), daemon=True).start()

    with app.library.Library(progress=JobProgress()) as library, suppress(KeyboardInterrupt):
        server.serve(library, host.strip(), port, name, ready)


def secret(
    revoke: Annotated[bool, typer.Option("--revoke", help="Leave the reader with none.")] = False,
    name: ReaderName = None,
    as_json: JsonFlag = False,
) -> None:
    """Make the secret that opens a reader's pages from other machines, in place of any other."""
    with open_library() as library:
        reader = library.reader(name)
        if revoke:
            library.secrets.revoke(reader.name)
        made = None if revoke else library.secrets.renew(reader.name)
    if as_json:
        show_json({"reader": reader.name, "secret": made})
    elif made:
        print(made)
        warn(f"It opens the pages of {reader.name}. Keep it: it cannot be shown again.")
    else:
        print(f"{reader.name} has no secret now.")


def mcp(
    read_only: Annotated[
        bool, typer.Option("--read-only", help="Offer no tool that changes anything of yours.")
    ] = False,
    name: ReaderName = None,
) -> None:
    """Serve your papers to an assistant over MCP. In a terminal, print what its client needs."""
    if not sys.stdin.isatty():
        with suppress(KeyboardInterrupt):
            frontends.mcp.server.serve(name, read_only=read_only)
        return
    # A client has neither the shell's search path nor its variables.
    program = Path(sys.argv[0]).absolute()
    is_module = program.suffix == ".py"
    start = [sys.executable, "-P", "-m", "papertide"] if is_module else [str(program)]
    start += ["mcp", *(["--reader", name] if name else []), *["--read-only"] * read_only]
    entry: dict[str, object] = {"command": start[0], "args": start[1:]}
    if "PAPERTIDE_HOME" in os.environ:
        entry["env"] = {"PAPERTIDE_HOME": str(core.config.default_home().absolute())}
    warn("An assistant's client starts this command itself. Add this to the client's settings:")
    show_json({"mcpServers": {"papertide": entry}})
