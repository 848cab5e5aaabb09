import os
from types import SimpleNamespace

import pytest
from graph.conftest import fill as fill
from routine import chat as chat
from routine import mail as mail
from routine import mornings as mornings
from routine import online as online
from routine import open_mornings as open_mornings

# Each keeps its one job in the file `state`, and fails like the real one while there is none.
_STAND_INS = {
    "crontab": """
        [ "$1" = - ] && exec cat >"$state"
        [ -e "$state" ] && exec cat "$state"
        echo "no crontab for ada" >&2; exit 1""",
    "systemctl": """case $2 in
        enable) cp "$XDG_CONFIG_HOME/systemd/user/$4" "$state";;
        is-active) [ -e "$state" ];;
        disable) rm "$state";; esac""",
    "launchctl": """case $1 in
        load) cp "$3" "$state";;
        list) [ -e "$state" ];;
        unload|remove) rm "$state";; esac""",
    "schtasks": """case $1 in
        /Create) cp "$6" "$state";;
        /Query) [ -e "$state" ];;
        /Delete) rm "$state";; esac""",
}


@pytest.fixture
def machine(tmp_path, monkeypatch):
    """A user's folder, and a PATH with nothing on it but stand-ins for the schedulers."""
    if os.name == "nt":
        pytest.skip("the stand-ins are shell scripts")
    user, programs = tmp_path / "user", tmp_path / "programs"
    programs.mkdir()

    def script(name, text):
        (programs / name).write_text(f'#!/bin/sh\nPATH=/usr/bin:/bin state="$0.state"\n{text}\n')
        (programs / name).chmod(0o755)

    for name, text in _STAND_INS.items():
        script(name, text)
    for name, path in {"PATH": programs, "HOME": user, "XDG_CONFIG_HOME": user / "config"}.items():
        monkeypatch.setenv(name, str(path))
    return SimpleNamespace(user=user, script=script, state=lambda name: programs / f"{name}.state")
