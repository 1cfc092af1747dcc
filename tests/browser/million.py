"""Times the console's pages over a million made-up events. Arguments: acme-mcp, and optionally an empty PostgreSQL."""

import json
import re
import socket
import sqlite3
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from http.client import HTTPConnection, HTTPResponse

EVENTS = 1_000_000
PAGES = ["", "/unknown", "/writes/w_1388", "/history", "/history?q=ann", "/history?q=w_1e240", "/history?q=7.77"]
PAGES += ["/history?before=300000", "/history?until=2026-04-20", "/limits", "/exports"]


def filling(is_postgres: bool) -> str:
    """Four events for each write, over nine months. One write in 5,000 is unknown."""

    def numbers(count: int) -> str:
        counting = f"SELECT CAST(1 AS BIGINT) UNION ALL SELECT i + 1 FROM n WHERE i < {count}"
        return f"(WITH RECURSIVE n(i) AS ({counting}) SELECT i FROM n) numbers"

    write = "'w_' || " + ("to_hex((i + 3) / 4)" if is_postgres else "printf('%x', (i + 3) / 4)")
    kind = "CASE i % 4 WHEN 1 THEN 'requested' WHEN 2 THEN 'approved' WHEN 3 THEN 'sent' ELSE 'result' END"
    event = {
        "time": "2026-0' || (1 + i / 120000) || '-15T10:00:00.000Z",
        "server": "acme",
        "keep_until": "2999-01-01T00:00:00.000Z",
        "event": f"' || {kind} || '",
        "by": "ann",
        "write_id": f"' || {write} || '",
        "title": "Acme: Charge a customer",
        "amount": "10.50 EUR",
        "outcome": "ok",
        "request": {"method": "POST", "url": "https://api.acme.example/charges", "body": {"amount": 1050}},
    }
    blank = ["owner", "scope", "digest", "request", "route", "collection", "caller_key", "credentials", "operation"]
    entry = dict.fromkeys([*blank, "target", "item", "stated", "amount", "idempotency_key", "result"], "''")
    entry |= {"seq": "i", "state": "CASE i % 5000 WHEN 0 THEN 'unknown' ELSE 'ok' END", "server": "'acme'"}
    entry |= {"caller": "'ann'", "settled": str(time.time_ns() // 1000)}
    # Were they all alike, PostgreSQL would plan a write's own look-ups as scans.
    entry |= dict.fromkeys(["digest", "request", "collection"], "'' || i")
    terms = ["'acme '", "'acme ann'", f"'acme ' || {write}"]
    statements = [
        f"INSERT INTO events SELECT i, '{json.dumps(event)}', '{'0' * 64}' FROM {numbers(EVENTS)}",
        *(f"INSERT INTO mentions SELECT {term}, i FROM {numbers(EVENTS)}" for term in terms),
        f"INSERT INTO writes ({', '.join(entry)}) SELECT {', '.join(entry.values())} FROM {numbers(EVENTS // 4)}",
    ]
    return f"BEGIN; {'; '.join(statements)}; COMMIT"


def fetch(port: int, method: str, path: str, cookie: str) -> tuple[HTTPResponse, float]:
    with closing(HTTPConnection("127.0.0.1", port)) as connection:
        began = time.perf_counter()
        connection.request(method, path, headers={"cookie": cookie})
        response = connection.getresponse()
        response.read()
        assert response.status in (200, 303), (path, response.status)
        return response, (time.perf_counter() - began) * 1000


def main(binary: str, database: str = "") -> None:
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    with tempfile.TemporaryDirectory() as home:
        settings = {
            "STATE_DIR": home,
            "DATABASE_URL": database,
            "PUBLIC_URL": f"http://127.0.0.1:{port}",
            # Nothing is sent.
            "API_URL": f"http://127.0.0.1:{port}/unused",
            "BEARER_TOKEN": "the-platforms-token",
            "HTTP_TOKEN": "the-whole-team-token",
            "APPROVERS": "ann, bob",
            "DAILY_LIMIT": "1000000.00 EUR",
            "AUDIT_LOG": "off",
        }
        env = {"HOME": home} | {f"ACME_{name}": value for name, value in settings.items()}

        def run(*arguments: str) -> str:
            command = [binary, *arguments]
            return subprocess.run(command, env=env, input="", capture_output=True, text=True, check=False).stdout

        invitation = run("invite", "ann").strip().removeprefix(settings["PUBLIC_URL"])
        if database:
            subprocess.run(["psql", "-Xq", database, "-c", filling(True), "-c", "ANALYZE"], check=True)
        else:
            with closing(sqlite3.connect(f"{home}/journal.sqlite3")) as journal:
                journal.executescript(filling(False))
        bodies = ({"amount": 100 + row, "currency": "eur", "customer": f"c{row}"} for row in range(1000))
        rows = [{"operation_id": "createCharge", "body": body} for body in bodies]
        batch = re.findall(r"\ba_\w+", run("call", "acme_call_batch", json.dumps({"calls": rows, "confirm": True})))[0]
        with subprocess.Popen([binary, "--http", str(port)], env=env, stderr=subprocess.PIPE) as server:
            try:
                assert server.stderr and b"serving" in server.stderr.readline()
                cookie = fetch(port, "POST", invitation, "")[0].headers["set-cookie"].split(";")[0]
                for page in [*PAGES, f"/approvals/{batch}"]:
                    times = [fetch(port, "GET", f"/console{page}", cookie)[1] for _ in range(21)]
                    print(f"/console{page:32} median {statistics.median(times):3.0f} ms, slowest {max(times):3.0f} ms")
            finally:
                server.terminate()


if __name__ == "__main__":
    main(*sys.argv[1:])
