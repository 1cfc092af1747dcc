"""Writes a synthetic OpenAPI file of the size and shape of Surelle's private one, for SURELLE_OPENAPI.

It has 1,283 operations in 82 domains, and 282 of their paths lack the BaaS router's prefix. Of the
bundled spec it keeps a few known routes, under other ids and tags, and none that is assumed.

Usage: python3 benches/surelle_spec.py OUT.json
"""

import itertools
import json
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

Json = dict[str, Any]

OPERATIONS, DOMAINS = 1283, 82
TRUNCATED, TRUNCATED_DOMAINS = 282, 18
AREAS = [
    "treasury",
    "escrow",
    "loyalty",
    "settlement",
    "compliance",
    "lending",
    "payroll",
    "custody",
    "tax",
    "acquiring",
]
THINGS = ["batch", "policy", "report", "schedule", "mandate", "profile", "review", "statement"]
ACTIONS = [
    "approve",
    "archive",
    "restore",
    "export",
    "validate",
    "suspend",
    "resume",
    "duplicate",
    "notify",
    "assign",
    "reconcile",
    "close",
]
TEXT: Json = {"type": "string"}
ENV: Json = {"type": "string", "enum": ["test", "prod"]}


class Route(NamedTuple):
    method: str
    path: str
    action: str


KNOWN: dict[str, list[Route]] = {
    "Transaction": [
        Route("get", "/api/v1/transactions", "index"),
        Route("post", "/api/v1/transactions", "create"),
        Route("get", "/api/v1/transactions/{id}", "show"),
        Route("put", "/api/v1/transactions/{id}", "update"),
    ],
    "Currency": [Route("get", "/api/v1/currencies", "index")],
}


def routes_under(path: str) -> Iterator[Route]:
    yield from (Route("get", path, "index"), Route("post", path, "create"))
    for method, action in [("get", "show"), ("put", "update"), ("delete", "delete")]:
        yield Route(method, f"{path}/{{id}}", action)
    yield from (Route("post", f"{path}/{{id}}/{action}", action) for action in ACTIONS)


def shares(total: int, parts: int) -> list[int]:
    return [total // parts + (part < total % parts) for part in range(parts)]


def record(name: str) -> Json:
    fields = ["name", "reference", "amount", "currency", "status", "starts_on", "ends_on", "note"]
    properties = {field: {**TEXT, "description": f"The {name}'s {field}."} for field in fields}
    return {"type": "object", "required": ["name"], "properties": {**properties, "env": ENV}}


def operation(namespace: str, tag: str, route: Route) -> Json:
    name = tag.replace(" ", "")
    content = {"application/json": {"schema": {"$ref": f"#/components/schemas/{name}"}}}
    variables = re.findall(r"\{(\w+)\}", route.path)
    parameters = [{"name": key, "in": "path", "required": True, "schema": TEXT} for key in variables]
    if route.action == "index":
        filters = {"env": ENV, "status": TEXT, "cursor": TEXT, "limit": {"type": "integer"}}
        parameters += [{"name": key, "in": "query", "schema": schema} for key, schema in filters.items()]
    verb = {"index": "list", "show": "get"}.get(route.action, route.action)
    return {
        "operationId": f"{namespace}.{name}Controller.{route.action}",
        "tags": [tag],
        "summary": f"{verb.capitalize()} {tag.lower()}",
        "description": f"Lets the organization {verb} its {tag.lower()} records, in test or in production.",
        "parameters": parameters,
        **({"requestBody": {"content": content}} if route.method in ("post", "put") else {}),
        "responses": {"200": {"description": "OK", "content": content}},
    }


def domains() -> Iterator[tuple[str, str, list[Route]]]:
    """Each one's controller namespace, tag and routes."""
    yield from (("SurelleWeb", tag, routes) for tag, routes in KNOWN.items())
    whole = OPERATIONS - TRUNCATED - sum(map(len, KNOWN.values()))
    sizes = shares(TRUNCATED, TRUNCATED_DOMAINS) + shares(whole, DOMAINS - TRUNCATED_DOMAINS - len(KNOWN))
    for number, (size, (area, thing)) in enumerate(zip(sizes, itertools.product(AREAS, THINGS), strict=True)):
        namespace, prefix = ("SurelleWeb.BaaS", "") if number < TRUNCATED_DOMAINS else ("SurelleWeb", "/api/v1")
        routes = itertools.islice(routes_under(f"{prefix}/{area}-{thing}"), size)
        yield namespace, f"{area} {thing}".title(), list(routes)


def spec() -> Json:
    paths: dict[str, Json] = {}
    schemas: Json = {}
    for namespace, tag, routes in domains():
        schemas[tag.replace(" ", "")] = record(tag.lower())
        for route in routes:
            paths.setdefault(route.path, {})[route.method] = operation(namespace, tag, route)
    info = {"title": "Surelle (synthetic)", "version": "1"}
    return {"openapi": "3.0.0", "info": info, "paths": paths, "components": {"schemas": schemas}}


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    Path(sys.argv[1]).write_text(json.dumps(spec()), encoding="utf-8")
