"""Drafts a manifest from each spec, and holds the paging in its catalog against paging.tsv."""

import argparse
import csv
import json
import re
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

from spec import Json

LABELS = Path(__file__).with_name("paging.tsv")
LEAST_FOUND_SHARE = 0.90
ENTRY = re.compile(
    r'method: Method::(\w+),\s*path: Borrowed\(\s*"(.*?)".*?details: Borrowed\(\s*r(#*)"(.*?)"\3,?\s*\)', re.DOTALL
)


def drafted_paging(tillgate: Path, spec: str, posts: list[str]) -> dict[str, Json]:
    """By route. A draft classes no POST as a read, so `posts` are classed as its user would."""
    with tempfile.TemporaryDirectory() as folder:
        new = [str(tillgate), "new", folder, "--spec", spec, "--name", "acme", "--source", str(Path.cwd())]
        subprocess.run(new, check=True, capture_output=True)
        if posts:
            manifest = Path(folder, "spec/server.yaml")
            listed = "".join(f"    - {json.dumps(route)}\n" for route in posts)
            manifest.write_text(manifest.read_text().replace("effects:\n  read:\n", f"effects:\n  read:\n{listed}"))
            subprocess.run([tillgate, "generate"], cwd=folder, check=True, capture_output=True)
        catalog = Path(folder, "generated/acme/catalog.rs").read_text()
    return {
        f"{method.upper()} {path}": json.loads(details).get("rules", {}).get("paging", {})
        for method, path, _, details in ENTRY.findall(catalog)
    }


def way_of(paging: Json) -> str:
    onward = paging.get("onward", "none")
    if isinstance(onward, str):
        return onward
    [(style, places)] = onward.items()
    return " ".join([style, *(places[key] for key in ("send", "next", "field") if key in places)])


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tillgate", type=Path)
    parser.add_argument("specs", nargs="+", metavar="NAME=SPEC")
    arguments = parser.parse_args()
    specs = dict(pair.split("=", 1) for pair in arguments.specs)
    lines = [line for line in LABELS.read_text().splitlines() if not line.startswith("#")]
    labels = list(csv.DictReader(lines, delimiter="\t"))

    counts: Counter[str] = Counter()
    for name in sorted({label["spec"] for label in labels}):
        own = [label for label in labels if label["spec"] == name]
        posts = [label["route"] for label in own if label["route"].startswith("POST")]
        drafted = drafted_paging(arguments.tillgate.resolve(), specs[name], posts)
        for label in own:
            paging = drafted[label["route"]]
            way, items = way_of(paging), paging.get("items", "-")
            is_right = (way, items) == (label["way"], label["items"])
            counts["whole"] += way == "whole"
            if label["way"] != "none":
                counts["paged"] += 1
                counts["found"] += is_right
            if not is_right:
                print(f"{name} {label['route']}: {way} in {items}, not {label['way']} in {label['items']}")
    print(f"Found the paging of {counts['found']} of {counts['paged']} lists, and took {counts['whole']} for whole.")
    return int(counts["whole"] > 0 or counts["found"] < LEAST_FOUND_SHARE * counts["paged"])


if __name__ == "__main__":
    sys.exit(main())
