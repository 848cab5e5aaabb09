"""The sizes of the replies of `papertide mcp`, to the SDK's client in another process.

Usage: assistant_replies.py DAY... --paper ID...

It runs on the home of PAPERTIDE_HOME, whose reader gets a digest of each day, so use a copy.
Each digest's first title is searched for, and each paper is put to the tools that take one.
"""

import argparse
import json
import os
import sys
from collections import defaultdict
from statistics import median
from typing import Any

import anyio
from mcp import Client, StdioServerParameters
from mcp.types import TextContent

from papertide import Library
from papertide.frontends.views import digest_json


async def measure(days: list[str], papers: list[str]) -> dict[str, list[int]]:
    sizes: dict[str, list[int]] = defaultdict(list)
    command = ["-m", "papertide", "mcp"]
    server = StdioServerParameters(command=sys.executable, args=command, env={**os.environ})
    async with Client(server) as client:

        async def call(tool: str, **arguments: Any) -> Any:
            [content] = (await client.call_tool(tool, arguments)).content
            assert isinstance(content, TextContent)
            sizes[tool].append(len(content.text.encode()))
            return json.loads(content.text)

        tools = await client.list_tools()
        sizes["the list of tools"] = [len(tools.model_dump_json(exclude_none=True).encode())]
        for day in days:
            listed = (await call("digest", date=day))["papers"]
            with Library() as library:
                digest = library.reader().last_digest()
            assert digest
            print(f"{day}: {len(listed)} of {len(digest.entries)} papers in one reply")
            sizes["digest --json"].append(
                len(json.dumps(digest_json(digest), indent=2, default=str))
            )
            await call("search", query=listed[0]["title"])
            await call("similar", paper=listed[0]["id"])
        for paper in papers:
            for tool in ("read", "passages", "citations", "reviews"):
                await call(tool, paper=paper)
            await call("ask", question="Which baselines are compared?", papers=[paper])
        await call("compare", papers=papers)
    return sizes


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("days", nargs="+")
    parser.add_argument("--paper", nargs="+", required=True)
    given = parser.parse_args()
    print("Reply: calls, median and largest size in bytes")
    for name, sizes in anyio.run(measure, given.days, given.paper).items():
        print(f"{name}: {len(sizes)}, {median(sizes):,.0f}, {max(sizes):,}")


if __name__ == "__main__":
    main()
