"""FastMCP over a JSON spec, with its search transform and the settings that make it fastest."""

import json
import os
import sys
from pathlib import Path

import httpx2
from fastmcp import FastMCP
from fastmcp.server.transforms.search import BM25SearchTransform


def main(spec: Path, url: str) -> None:
    server = FastMCP.from_openapi(
        json.loads(spec.read_bytes()),
        client=httpx2.AsyncClient(base_url=url),
        validate_output=False,
        dereference_schemas=False,
    )
    server.add_transform(BM25SearchTransform())
    server.run(show_banner=False)


if __name__ == "__main__":
    main(Path(sys.argv[1]), os.environ["API_BASE_URL"])
