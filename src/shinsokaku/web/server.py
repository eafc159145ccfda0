"""Running the app on the loopback interface."""

import errno
import socket

import uvicorn
from fastapi import FastAPI

from shinsokaku.errors import InputError

HOST = "127.0.0.1"
USUAL_PORT = 8723


def listen(port: int | None) -> socket.socket:
    """A socket on this port. For None: on the usual one, or on any free one if that is taken."""
    if not 0 <= (port or 0) <= 65535:
        raise InputError(f"a port must be from 0 to 65535, not {port}")
    try:
        listener = socket.create_server((HOST, USUAL_PORT if port is None else port))
    except OSError as error:
        if port is None:
            return listen(0)
        cause = "is in use" if error.errno == errno.EADDRINUSE else "cannot be opened"
        raise InputError(f"port {port} {cause}; choose another with --port") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # or each answer waits 40 ms for an ACK
    return listener


def serve(app: FastAPI, listener: socket.socket) -> None:
    """Answer until interrupted. Nothing of a request is logged."""
    config = uvicorn.Config(app, log_level="warning", proxy_headers=False, server_header=False, ws="none")
    uvicorn.Server(config).run([listener])
