"""What several scripts need: the cost of a command, and the rows of the data files."""

import gzip
import json
import os
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from papertide.parsing.isolation import stop_children

# Through a small parent: a child's peak counts the memory of the process that forked it.
_PARENT = """
import resource, subprocess, sys
seconds, size, *command = sys.argv[1:]
resource.setrlimit(resource.RLIMIT_CPU, (int(seconds),) * 2)
resource.setrlimit(resource.RLIMIT_DATA, (int(size),) * 2)
status = subprocess.run(command, stdout=subprocess.DEVNULL).returncode
used = resource.getrusage(resource.RUSAGE_CHILDREN)
print(status, used.ru_utime + used.ru_stime, used.ru_maxrss)
"""


@dataclass(frozen=True)
class Cost:
    status: int
    seconds: float
    """CPU time, with that of the parser's process."""
    megabytes: float
    """The peak of the largest process."""
    notices: str


def measure(
    home: Path,
    *arguments: object,
    seconds: int = 600,
    megabytes: int = 4_096,
    online: dict[str, str] | None = None,
) -> Cost:
    """Run a `papertide` command under these caps on each process.

    It is offline, unless `online` has the settings that point every service at a stand-in.
    """
    command = [sys.executable, "-m", "papertide", *map(str, arguments)]
    ended = subprocess.run(
        [sys.executable, "-c", _PARENT, str(seconds), str(megabytes << 20), *command],
        env=offline_in(home) | (online or {}),
        capture_output=True,
        text=True,
        check=True,
    )
    status, used, peak = ended.stdout.split()
    unit = 1 << (20 if sys.platform == "darwin" else 10)
    return Cost(int(status), float(used), int(peak) / unit, ended.stderr)


def cpu_seconds() -> float:
    """This process's time and the parser's, which counts only once it has ended.

    Windows does not report the time of a child.
    """
    stop_children()
    return sum(os.times()[:4])


def offline_in(home: Path) -> dict[str, str]:
    """The environment of a command that uses this home and contacts no service."""
    return os.environ | {"PAPERTIDE_HOME": str(home), "PAPERTIDE_OFFLINE": "1"}


def json_lines(*paths: Path) -> Iterator[dict[str, Any]]:
    """The rows of gzipped files of JSON lines, in the order of the files' names."""
    for path in sorted(paths):
        with gzip.open(path) as lines:
            yield from map(json.loads, lines)
