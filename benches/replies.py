"""The server's CPU time for one whole read, by the kind of reply. Linux only.

Usage: python3 benches/replies.py target/release/till-mcp
"""

import json
import statistics
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

CALL = {"name": "list_charges", "arguments": {}}
HELLO = {
    "protocolVersion": "2025-11-25",
    "capabilities": {},
    "clientInfo": {"name": "bench", "version": "0"},
}


class Platform(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    body = b""

    def do_GET(self) -> None:
        self.send_response_only(200)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(self.body)))
        self.end_headers()
        self.wfile.write(self.body)


def charge(number: int) -> dict[str, object]:
    """About 2 KB when indented, as some platforms send it."""
    address = dict.fromkeys(["city", "country", "line1", "line2", "state"], "Lyon")
    card = {
        "brand": "visa",
        "checks": {"address_line1_check": None, "cvc_check": "pass"},
        "exp_month": 3,
        "exp_year": 2031,
        "fingerprint": "Qm81xTr0pLw7ZkCd",
        "last4": "4242",
    }
    unset = "application customer dispute failure_code failure_message invoice review"
    return {
        "id": f"ch_{number:024}",
        "amount": 1099,
        "amount_captured": 1099,
        "amount_refunded": 0,
        "currency": "eur",
        "created": 1798900000,
        "description": "Order 1042: paid with 4242 4242 4242 4242 at the counter",
        "billing_details": {"address": address, "email": "ada@example.com"},
        "shipping": {"address": address, "name": "Ada", "tracking_number": "1Z99"},
        "outcome": {"risk_level": "normal", "risk_score": 32, "type": "authorized"},
        "payment_method_details": {"card": card, "type": "card"},
        "receipt_url": "https://pay.example.com/receipts/" + "Ab3x" * 30,
        "metadata": {f"note_{at}": "gift wrap, second floor" for at in range(6)},
        "status": "succeeded",
        **dict.fromkeys(unset.split()),
        **dict.fromkeys(["captured", "disputed", "livemode", "paid"], True),
    }


def replies() -> dict[str, str]:
    def charges(size: int) -> str:
        count = size // len(json.dumps(charge(0)))
        return json.dumps({"data": [charge(at) for at in range(count)], "next": "n"})

    return {
        "empty": "{}",
        "one charge": json.dumps(charge(0), indent=2),
        "list": charges(1 << 20),
        "long list": charges(10 << 20),
        "one object": json.dumps({f"pair{at}": at for at in range(54_000)}),
        "one text": json.dumps("paid 4242424242424242 in Lyon. " * 34_000),
    }


def cpu_nanoseconds(pid: int) -> int:
    threads = Path(f"/proc/{pid}/task").glob("*/schedstat")
    return sum(int(thread.read_text().split()[0]) for thread in threads)


def ask(server: subprocess.Popen[str], method: str, params: object) -> str:
    assert server.stdin and server.stdout
    request = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}
    print(json.dumps(request), file=server.stdin, flush=True)
    return str(server.stdout.readline())


def main() -> None:
    platform = ThreadingHTTPServer(("127.0.0.1", 0), Platform)
    threading.Thread(target=platform.serve_forever, daemon=True).start()
    variables = {
        "TILL_API_URL": f"http://127.0.0.1:{platform.server_port}",
        "TILL_BEARER_TOKEN": "bench-token-0123456789",
        "TILL_AUDIT_LOG": "off",
    }
    pipe = subprocess.PIPE
    with subprocess.Popen(sys.argv[1:], stdin=pipe, stdout=pipe, env=variables, text=True) as server:
        ask(server, "initialize", HELLO)
        for name, text in replies().items():
            Platform.body = text.encode()
            costs = []
            for _ in range(300 if len(text) < 10_000 else 15):
                before = cpu_nanoseconds(server.pid)
                assert '"outcome":"ok"' in ask(server, "tools/call", CALL)
                costs.append(cpu_nanoseconds(server.pid) - before)
            print(f"{name:12}{len(text):>12,} B{statistics.median(costs) / 1e6:9.2f} ms")


if __name__ == "__main__":
    main()
