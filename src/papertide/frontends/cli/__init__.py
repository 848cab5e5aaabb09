"""The `papertide` command. `commands.py` lists the commands, and `terminal` prints their results.

Commands reach the rest through lazy packages, as `app.library`, so that `--help` loads none of it.
"""

from papertide.frontends.cli.commands import main as main
