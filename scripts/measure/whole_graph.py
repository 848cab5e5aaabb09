"""The CPU time and the memory that the whole graph takes, in one form. For Linux.

python scripts/measure/whole_graph.py HOME hetero_data|networkx
"""

import resource
import sys
import time
from pathlib import Path

from papertide import Library


def peak_megabytes() -> float:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


def main(home: str, form: str) -> None:
    with Library(Path(home)) as library:
        convert = getattr(library.graph, form)
        convert(types=["categories"])  # The library's own start is not counted.
        start, before = time.process_time(), peak_megabytes()
        whole = convert()
        cost = f"{time.process_time() - start:.1f} s, {peak_megabytes() - before:.0f} MB"
    size = whole if form == "networkx" else f"{whole.num_nodes} nodes and {whole.num_edges} edges"
    print(f"{size}: {cost}")


if __name__ == "__main__":
    main(*sys.argv[1:])
