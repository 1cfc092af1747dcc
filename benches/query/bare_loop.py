"""Pages through the charges and only adds: no checks, no masking, and nothing kept for a second question."""

import json
import os
import sys
from collections import Counter
from http.client import HTTPConnection
from urllib.parse import urlsplit


def sums(url: str) -> dict[str, int]:
    base = urlsplit(url)
    connection = HTTPConnection(base.netloc)
    totals: Counter[str] = Counter()
    after = ""
    while True:
        connection.request(
            "GET", f"{base.path}/v1/charges?limit=100{after}", headers={"Authorization": "Bearer sk_test"}
        )
        page = json.load(connection.getresponse())
        for charge in page["data"]:
            if charge["status"] == "succeeded":
                totals[charge["currency"]] += charge["amount"]
        if not page["has_more"]:
            return totals
        after = f"&starting_after={page['data'][-1]['id']}"


if __name__ == "__main__":
    print(flush=True)
    print(json.dumps(sums(os.environ["API_BASE_URL"])), flush=True)
    sys.stdin.read()
