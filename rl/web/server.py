"""Listening on a port."""

import errno
import socket
import sys
from contextlib import suppress

import uvicorn

from envs.errors import UserError
from rl.console.messages import say
from rl.web.app import make_app
from rl.web.served import Served

USUAL_PORT = 8765


def listen(host: str, port: int | None) -> socket.socket:
    """With no `port`, the usual one or else any that is free."""
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, USUAL_PORT if port is None else port), family=family)
    except (OSError, TypeError) as error:  # TypeError: a name that cannot be encoded
        if getattr(error, "errno", None) != errno.EADDRINUSE:
            raise UserError(f"cannot listen on {host}: {getattr(error, 'strerror', None) or error}") from None
        if port is not None:
            raise UserError(f"port {port} is in use. Give another with --port, or leave that out") from None
        return listen(host, 0)
    # asyncio sets this only on sockets of its own making. Without it, each answer waits 40 ms for an acknowledgement.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def make_server(answers: Served, host: str) -> uvicorn.Server:
    config = uvicorn.Config(
        make_app(answers, host),
        log_level="warning",
        lifespan="off",
        ws="none",
        proxy_headers=False,
        server_header=False,
    )
    return uvicorn.Server(config)


def serve(answers: Served, host: str, port: int | None) -> None:
    """Until Ctrl-C."""
    with listen(host, port) as listener:
        server = make_server(answers, host)
        answers.warm_up()
        # Listing a game's positions cannot be paused, and would otherwise keep the GIL from a search for 5 ms a time.
        sys.setswitchinterval(0.0002)
        address, port = listener.getsockname()[:2]
        if not address.startswith("127.") and address != "::1":
            say(f"warning: anyone who can reach this machine on port {port} can play; there is no password.")
        with suppress(KeyboardInterrupt):
            print(_url(host, port), flush=True)
            say("Open that address in a browser. Ctrl-C stops the server.")
            server.run([listener])


def _url(host: str, port: int) -> str:
    """A server that listens on every address is opened at this machine's own."""
    name = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    is_ipv6 = ":" in name
    return f"http://[{name}]:{port}/" if is_ipv6 else f"http://{name}:{port}/"
