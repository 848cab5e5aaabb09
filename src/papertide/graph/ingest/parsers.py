"""Where parsing runs: in processes on this machine, or on a Dask cluster."""

import os
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

from papertide.core.errors import InputError, ServiceError, needs_extra
from papertide.core.files import read_bytes
from papertide.core.records.document import Document
from papertide.parsing import parse_bytes, parse_file
from papertide.parsing.limits import LIMITS

MOST_WORKERS = 256
_CONNECT_SECONDS = 10
SELF_CONTAINED = (".gz", ".tgz", ".tar", ".zip", ".pdf")


@dataclass(frozen=True, slots=True)
class Parsers:
    submit: Callable[[Path | bytes, str], Future[Document]]
    width: int
    """How many papers can be parsed at once."""


@contextmanager
def open_parsers(workers: int | None = None, cluster: str | None = None) -> Iterator[Parsers]:
    if workers is not None and not 1 <= workers <= MOST_WORKERS:
        raise InputError(f"The number of workers must be from 1 to {MOST_WORKERS}.")
    width = workers or _cores()
    with ExitStack() as stack:
        # Each thread only waits for a parser process of its own, which can be timed out alone.
        local = ThreadPoolExecutor(width)
        stack.callback(local.shutdown, cancel_futures=True)
        remote: Executor | None = None
        if cluster:
            remote, width = stack.enter_context(_cluster(cluster))

        def submit(source: Path | bytes, name: str) -> Future[Document]:
            if isinstance(source, bytes):
                return (remote or local).submit(parse_bytes, source, name)
            # A cluster need not share this disk, and loose TeX reads the files around it.
            if remote and source.name.lower().endswith(SELF_CONTAINED) and source.is_file():
                return submit(read_bytes(source, LIMITS.size), name)
            return local.submit(parse_file, source)

        yield Parsers(submit, width)


@contextmanager
def _cluster(address: str) -> Iterator[tuple[Executor, int]]:
    with needs_extra("dask", "Parsing on a cluster"):
        from distributed import Client
    try:
        client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise ServiceError(f"No Dask scheduler answers at {address}: {error}") from error
    with client:
        threads = sum(client.nthreads().values())
        yield client.get_executor(pure=False), max(threads, 1)


def _cores() -> int:
    has_affinity = hasattr(os, "sched_getaffinity")
    return len(os.sched_getaffinity(0)) if has_affinity else os.cpu_count() or 1
