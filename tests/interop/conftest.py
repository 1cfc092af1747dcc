"""Stripe emulators that we didn't write, on loopback, and a proxy that loses replies."""

import http.client
import socket
import subprocess
import sys
import threading
import time
import uuid
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

import pytest

SEAHAVEN = """
from seahaven.http import main
from seahaven_stripe_world import world
from seahaven_stripe_world.http_api import handle
main(world, handle)
"""
# Its clock can be set only when an account is made, so this one takes each request's time from a header.
BACKDATED_SEAHAVEN = """
from datetime import UTC, datetime
from seahaven.http import main
from seahaven_stripe_world import world
from seahaven_stripe_world.http_api import handle

def backdated(ctx, request):
    if time := request.header("test-time"):
        ctx.clock._start = datetime.fromtimestamp(int(time), UTC)
    return handle(ctx, request)

main(world, backdated)
"""
LOCALSTRIPE = """
import sys
from aiohttp import web
from localstripe.server import app
web.run_app(app, host="127.0.0.1", port=int(sys.argv[-1]))
"""


@contextmanager
def emulator(*arguments):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    process = subprocess.Popen([sys.executable, "-c", *arguments, "--port", str(port)])
    try:
        for _ in range(1200):
            with socket.socket() as attempt:
                if attempt.connect_ex(("127.0.0.1", port)) == 0:
                    break
            assert process.poll() is None, "the emulator stopped"
            time.sleep(0.1)
        yield f"http://127.0.0.1:{port}"
    finally:
        process.kill()
        process.wait()


def seahaven_emulator():
    return emulator(SEAHAVEN, "--host", "127.0.0.1", "--reset-options", '{"startup":{"livemode":false}}')


@pytest.fixture(scope="session")
def anyio_backend():
    return "asyncio"


@pytest.fixture(scope="session")
def seahaven_origin():
    with seahaven_emulator() as origin:
        yield origin


@pytest.fixture
def seahaven(seahaven_origin):
    """An empty Stripe account that honours idempotency keys."""
    return f"{seahaven_origin}/worlds/{uuid.uuid4().hex}"


@pytest.fixture(scope="module")
def backdated_seahaven():
    """An empty Stripe account whose clock stands at the Unix time in the last `Test-Time` header."""
    options = '{"startup":{"livemode":false},"clock_mode":"fixed"}'
    with emulator(BACKDATED_SEAHAVEN, "--host", "127.0.0.1", "--reset-options", options) as origin:
        yield f"{origin}/worlds/backdated"


@pytest.fixture(scope="session")
def localstripe():
    """A Stripe account that ignores idempotency keys."""
    with emulator(LOCALSTRIPE) as origin:
        yield origin


class LossyProxy(ThreadingHTTPServer):
    """Passes every request on, and closes the connection on the first replies to refunds."""

    def __init__(self, upstream, losses, lists_refunds=True):
        super().__init__(("127.0.0.1", 0), Relay)
        self.upstream = urlsplit(upstream)
        self.losses = losses
        self.lists_refunds = lists_refunds
        self.refunds_passed = 0
        self.url = f"http://127.0.0.1:{self.server_port}{self.upstream.path}"
        threading.Thread(target=self.serve_forever, daemon=True).start()


class Relay(BaseHTTPRequestHandler):
    server: LossyProxy

    def relay(self):
        if self.command == "GET" and "/refunds" in self.path and not self.server.lists_refunds:
            self.send_error(403)
            return
        body = self.rfile.read(int(self.headers.get("content-length", 0)))
        upstream = http.client.HTTPConnection(self.server.upstream.netloc)
        upstream.request(self.command, self.path, body, dict(self.headers))
        reply = upstream.getresponse()
        content = reply.read()
        if self.command == "POST" and self.path.endswith("/refunds"):
            self.server.refunds_passed += 1
            if self.server.refunds_passed <= self.server.losses:
                return
        self.send_response_only(reply.status)
        for name, value in reply.getheaders():
            if name.lower() not in ("connection", "transfer-encoding"):
                self.send_header(name, value)
        self.end_headers()
        self.wfile.write(content)

    do_GET = do_POST = relay


@pytest.fixture
def lossy_proxy():
    return LossyProxy
