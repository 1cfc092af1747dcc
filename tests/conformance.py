"""Runs the official conformance scenarios over HTTP. Usage: conformance.py RUNNER PAYMENT_LAB TEST_SERVER."""

import contextlib
import json
import re
import secrets
import socket
import socketserver
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterator
from pathlib import Path

# With the protocol revisions that each is run under.
SCENARIOS = {
    "server-initialize": ["2025-11-25"],
    "ping": ["2025-11-25"],
    "tools-list": ["2025-11-25", "2026-07-28"],
    "resources-list": ["2025-11-25", "2026-07-28"],
    "prompts-list": ["2025-11-25", "2026-07-28"],
    "dns-rebinding-protection": ["2025-11-25", "2026-07-28"],
    "caching": ["2026-07-28"],
    "http-header-validation": ["2026-07-28"],
    "server-stateless": ["2026-07-28"],
}
# The server refuses a call that its client can't answer with a result of its own, not with a protocol error.
NO_SUCH_TOOL = {"sep-2575-server-rejects-undeclared-capability", "sep-2575-missing-capability-http-400"}
# These call tools of the suite's own naming, which only the test server has.
NEED_TEST_TOOLS = {
    "sep-2575-http-server-no-independent-requests-on-stream",
    "sep-2575-server-no-log-without-loglevel",
    "sep-2575-server-sends-tools-list-changed-on-subscription",
}
TOKEN = secrets.token_hex(16)


def main(runner: str, lab: str, test_server: str) -> int:
    with serving([lab, "--sandbox"], "PAYMENT_LAB") as url:
        excused = NO_SUCH_TOOL | NEED_TEST_TOOLS
        passed = [run(runner, url, name, era, excused) for name, eras in SCENARIOS.items() for era in eras]
    with serving([test_server], "ACME") as url:
        passed.append(run(runner, url, "server-stateless", "2026-07-28", NO_SUCH_TOOL))
    return 0 if all(passed) else 1


@contextlib.contextmanager
def serving(command: list[str], prefix: str) -> Iterator[str]:
    print(Path(command[0]).name)
    variables = {f"{prefix}_HTTP_TOKEN": TOKEN, f"{prefix}_AUDIT_LOG": "off"}
    with subprocess.Popen([*command, "--http", "0"], env=variables, stderr=subprocess.PIPE, text=True) as server:
        try:
            assert server.stderr
            announced = server.stderr.readline()
            port = re.search(r":(\d+)/mcp", announced)
            assert port, announced
            yield f"http://127.0.0.1:{start_proxy(int(port[1]))}/mcp"
        finally:
            server.terminate()


def run(runner: str, url: str, scenario: str, revision: str, excused: set[str]) -> bool:
    with tempfile.TemporaryDirectory() as folder:
        options = ["--url", url, "--scenario", scenario, "--spec-version", revision, "--output-dir", folder]
        ran = subprocess.run([runner, "server", *options], capture_output=True, text=True, check=False, timeout=120)
        checks = [check for file in Path(folder).rglob("checks.json") for check in json.loads(file.read_text())]
    passed = [check for check in checks if check["status"] == "SUCCESS"]
    failed = [check for check in checks if check["status"] in ("FAILURE", "WARNING")]
    print(f"{scenario} ({revision}): {len(passed)} of {len(passed) + len(failed)} checks pass")
    for check in failed:
        print(f"  {check['status']} {check['id']}: {check.get('errorMessage', check['description'])}")
    if not checks:
        print(ran.stdout, ran.stderr)
    return bool(passed) and all(check["id"] in excused for check in failed)


def start_proxy(server_port: int) -> int:
    """The runner can't send a token. This adds one to each request, and changes no other byte."""

    class Connection(socketserver.StreamRequestHandler):
        def handle(self) -> None:
            with socket.create_connection(("127.0.0.1", server_port)) as server, contextlib.suppress(OSError):
                threading.Thread(target=self.pass_replies, args=[server], daemon=True).start()
                for line in self.rfile:
                    server.sendall(line)
                    if re.search(rb"(GET|POST|DELETE) /\S* HTTP/1\.1\r\n$", line):
                        server.sendall(f"Authorization: Bearer {TOKEN}\r\n".encode())
                        self.pass_rest_of_request(server)
                server.shutdown(socket.SHUT_RDWR)

        def pass_rest_of_request(self, server: socket.socket) -> None:
            length = 0
            for line in self.rfile:
                server.sendall(line)
                if line.lower().startswith(b"content-length:"):
                    length = int(line.split(b":")[1])
                if line == b"\r\n":
                    break
            server.sendall(self.rfile.read(length))

        def pass_replies(self, server: socket.socket) -> None:
            with contextlib.suppress(OSError):
                while received := server.recv(65536):
                    self.request.sendall(received)
                self.request.shutdown(socket.SHUT_WR)

    proxy = socketserver.ThreadingTCPServer(("127.0.0.1", 0), Connection)
    proxy.daemon_threads = True
    threading.Thread(target=proxy.serve_forever, daemon=True).start()
    return proxy.server_address[1]


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
