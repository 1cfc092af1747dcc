"""Writes the benchmark's larger inputs into the work folder."""

import json
import shutil
import sys
from pathlib import Path
from typing import Any

ARTICLES = 224
WIZARDS = 64


def tenfold(spec: dict[str, Any]) -> dict[str, Any]:
    """The same operations under ten path prefixes, with ids of their own."""
    paths = json.dumps(spec["paths"])
    copies = (json.loads(paths.replace('"operationId": "', f'"operationId": "part{n}/')) for n in range(10))
    return spec | {"paths": {f"/part{n}{path}": item for n, copy in enumerate(copies) for path, item in copy.items()}}


def multiply(folder: Path, count: int) -> None:
    """Copies the folder's files under new names until there are `count`."""
    originals = sorted(folder.iterdir())
    for number in range(len(originals), count):
        original = originals[number % len(originals)]
        shutil.copy(original, original.with_stem(f"{original.stem}-{number}"))


def main(work: Path) -> None:
    (work / "tenfold.json").write_text(json.dumps(tenfold(json.loads((work / "github.json").read_bytes()))))
    surelle = work / "checkout/spec/surelle"
    for locale in (surelle / "handbook").iterdir():
        multiply(locale, ARTICLES)
    multiply(surelle / "wizards", WIZARDS)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
