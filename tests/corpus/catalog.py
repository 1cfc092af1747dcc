"""What an agent reads: the tool list, search answers and describes."""

import json
import re
from collections.abc import Iterator

from harness import Server, size
from spec import Json, Operation, flatten, required_of
from values import GROUPS

MAX_TOOLS_BYTES, MAX_SEARCH_BYTES, MAX_DESCRIBE_BYTES = 5_000, 2_000, 6_000
MARKUP = re.compile(r"</[a-z]+>|<(a|br|p|ul|ol|li|table|blockquote|code|div|img)\b[^<>]*>|&(nbsp|amp|lt|gt|quot|#\d+);")
REFERENCE = re.compile(r'"\$ref"|#/(components|definitions)/|\]\((https?|entity|api-endpoint|#|/)')
FOLDED = "(folded)"


def tool_faults(listed: Json) -> Iterator[str]:
    if size(listed) > MAX_TOOLS_BYTES:
        yield f"the list has {size(listed)} bytes"
    for tool in listed["tools"]:
        if not re.fullmatch("[a-z0-9_]{1,48}", tool["name"]) or tool["inputSchema"]["type"] != "object":
            yield f"{tool['name']} has a bad name or root"
        yield from schema_faults(tool["name"], tool["inputSchema"])


def schema_faults(place: str, schema: Json) -> Iterator[str]:
    is_typed = schema.get("type") in ("object", "array", "string", "integer", "number", "boolean")
    if not is_typed or set(schema) - {"type", "description", "properties", "required", "items", "enum"}:
        yield f"{place} is not portable: {schema}"
    if schema.get("type") == "array":
        yield from schema_faults(f"{place}[]", schema.get("items", {}))
    for name, field in schema.get("properties", {}).items():
        if not re.fullmatch("[A-Za-z0-9_-]{1,64}", name):
            yield f"{place} has the key {name!r}"
        yield from schema_faults(f"{place}.{name}", field)


class Reader:
    """Reads one server's catalog, and keeps the largest sizes that it met."""

    def __init__(self, server: Server) -> None:
        self.server = server
        self.largest_describe = self.largest_search = self.folds = 0
        self.opened: set[tuple[str, str]] = set()

    def describe(self, arguments: Json) -> tuple[Json, list[str]]:
        answer = self.server.call("describe_operation", arguments)
        self.largest_describe = max(self.largest_describe, size(answer))
        text = json.dumps(answer, ensure_ascii=False)
        faults = [f"has {match[0]!r}" for match in (MARKUP.search(text), REFERENCE.search(text)) if match]
        faults += [f"has {size(answer)} bytes"] if size(answer) > MAX_DESCRIBE_BYTES else []
        faults += [answer["message"]] if "outcome" in answer else []
        return answer, [f"describe {arguments.get('field', '')}: {fault}" for fault in faults]

    def search_faults(self, described: Json) -> Iterator[str]:
        answer = self.server.call("search_operations", {"query": described.get("summary", described["id"])})
        self.largest_search = max(self.largest_search, size(answer))
        if size(answer) > MAX_SEARCH_BYTES or not answer["operations"]:
            yield f"searching for its summary gives {len(answer['operations'])} operations in {size(answer)} bytes"

    def fold_faults(self, operation_id: str, place: str, outline: Json, is_first: bool = True) -> Iterator[str]:
        """Opens every fold of a describe, and below those each fold that has not been seen before."""
        for field, line in folds(place, outline):
            key = (field.rsplit(".", 1)[-1], line)
            if not is_first and key in self.opened:
                continue
            self.opened.add(key)
            self.folds += 1
            answer, faults = self.describe({"operation_id": operation_id, "field": field})
            yield from faults
            for inner in answer.get("arguments", {}).values():
                bare = re.sub(r"\[\d+:\]$", "", field)
                if any(again == field for again, _ in folds(bare, inner)):
                    yield f"{field} does not open"
                yield from self.fold_faults(operation_id, bare, inner, is_first=False)


def folds(place: str, outline: Json) -> Iterator[tuple[str, str]]:
    if isinstance(outline, str):
        paging = re.search(r"end `field` with (\[\d+:\])", outline)
        if FOLDED in outline:
            yield place + (paging[1] if paging else ""), outline
        return
    is_wrapper = "about" in outline and len(outline) == 2 and isinstance(list(outline.values())[1], dict)
    for name, inner in outline.items():
        step = f".{name}" if re.fullmatch(r"[\w-]+", name) else f"[{json.dumps(name)}]"
        yield from folds(place if is_wrapper or name == "…" else place + step, inner)


def missing_required(operation: Operation, described: Json) -> Iterator[str]:
    arguments = described["arguments"]
    wanted = [(GROUPS[p["in"]], p["name"]) for p in operation.parameters if p.get("required")]
    if operation.media_type != "application/octet-stream":
        wanted += [("body", name) for name in required_of(flatten(operation.body))]
    for group, name in wanted:
        is_shown = re.search(
            re.escape(json.dumps(name)) + r': (\{"about": )?"([^"\\]|\\.)*, required', json.dumps(arguments.get(group))
        )
        if not is_shown and f"{group}.{name}" not in described.get("idempotency_key", ""):
            yield f"describe does not show that {group}.{name} is required"
