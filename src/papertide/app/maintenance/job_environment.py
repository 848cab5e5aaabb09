"""The variables by which a scheduled run reaches the network as its user's shell does.

They are kept with the job in the home, and not in the scheduler: a proxy's address may hold a
password, cron logs its commands, and Windows' tasks take no variables.
"""

import os
from collections.abc import Mapping
from pathlib import Path

_ADDRESSES = {"HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY", "NO_PROXY", "HF_ENDPOINT"}
_PATHS = {"SSL_CERT_FILE", "SSL_CERT_DIR", "REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE"}
_MODEL_CACHES = {"HF_HOME", "HF_HUB_CACHE", "XDG_CACHE_HOME"}


def captured() -> dict[str, str]:
    """A job starts in another folder, so a relative path is made absolute."""
    found = {}
    for name, value in sorted(os.environ.items()):
        if value and name.upper() in _ADDRESSES:
            found[name] = value
        elif value and name in _PATHS | _MODEL_CACHES:
            found[name] = value if value.startswith("~") else str(Path(value).absolute())
    return found


def adopt(variables: Mapping[str, str]) -> None:
    """What this process was given, in either case, goes first."""
    given = set(map(str.upper, os.environ))
    os.environ.update({name: variables[name] for name in variables if name.upper() not in given})
