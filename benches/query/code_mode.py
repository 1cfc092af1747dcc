"""FastMCP's code mode over Stripe's list of charges, with its limits on calls, time and memory taken off."""

import json
import os
import sys
from pathlib import Path

import httpx2
from fastmcp import FastMCP
from fastmcp.experimental.transforms.code_mode import CodeMode, MontySandboxProvider


def main(spec: Path, url: str) -> None:
    document = json.loads(spec.read_bytes())
    # Only the operation that is asked for, so that the catalog's size can't count against it.
    document["paths"] = {"/v1/charges": {"get": document["paths"]["/v1/charges"]["get"]}}
    server = FastMCP.from_openapi(
        document,
        client=httpx2.AsyncClient(base_url=url, headers={"Authorization": "Bearer sk_test"}),
        validate_output=False,
        dereference_schemas=False,
    )
    server.add_transform(CodeMode(sandbox_provider=MontySandboxProvider(limits=None), max_tool_calls=None))
    server.run(show_banner=False)


if __name__ == "__main__":
    main(Path(sys.argv[1]), os.environ["API_BASE_URL"])
