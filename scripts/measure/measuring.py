"""What a `papertide` command costs, as a process of its own and with the parser that it starts."""

import os
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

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
    """Of CPU time."""
    megabytes: float
    """The peak of the largest process."""
    notices: str


def measure(home: Path, *arguments: object, seconds: int = 600, megabytes: int = 4_096) -> Cost:
    """Offline, and under these caps on each process."""
    command = [sys.executable, "-m", "papertide", *map(str, arguments)]
    ended = subprocess.run(
        [sys.executable, "-c", _PARENT, str(seconds), str(megabytes << 20), *command],
        env=os.environ | {"PAPERTIDE_HOME": str(home), "PAPERTIDE_OFFLINE": "1"},
        capture_output=True,
        text=True,
        check=True,
    )
    status, used, peak = ended.stdout.split()
    unit = 1 << (20 if sys.platform == "darwin" else 10)
    return Cost(int(status), float(used), int(peak) / unit, ended.stderr)
