"""The server's socket and token. Both are settled before the model takes its time to load."""

import os
import socket
import ssl
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from ..client import registry
from ..client.addresses import is_loopback, url_of
from ..client.errors import ServerError
from ..errors import InputError

if TYPE_CHECKING:
    from .service import Service

MAX_CONNECTIONS = 1024
IDLE_SECONDS = 30
_EVERY_ADDRESS = {"0.0.0.0": "127.0.0.1", "::": "::1"}


class Listener:
    """Holds the port and the token. Off this machine, it refuses to listen without TLS."""

    def __init__(
        self,
        host: str,
        port: int,
        *,
        certificate: Path | None = None,
        key: Path | None = None,
        names: Sequence[str] = (),
    ) -> None:
        if not certificate and not is_loopback(host):
            raise ServerError(
                f"Other machines could reach '{host}', so it needs TLS. "
                "Give a certificate and its key, or listen on this machine alone."
            ).see("tls-cert", "tls-key")
        if certificate:
            _check_certificate(certificate, key)
        self._certificate = certificate
        self._key = key
        self._names = [*names, *([] if is_loopback(host) else [host, socket.gethostname()])]
        self.token_path = registry.token_path(tls=bool(certificate))
        registry.make_token(self.token_path)
        self._token = registry.read_token(self.token_path)
        self._socket = _listen(host, port)
        self._address, self.port = self._socket.getsockname()[:2]
        shown = [*names, socket.gethostname()][0] if self._address in _EVERY_ADDRESS else host
        self.url = url_of(shown, self.port, tls=bool(certificate))

    def close(self) -> None:
        """Give up the port."""
        self._socket.close()

    @contextmanager
    def answering(self, service: Service) -> Iterator[None]:
        """HTTP on a thread of its own, which leaves this one to the model that it loaded."""
        import uvicorn

        from .app import create_app
        from .connections import ClosingIdleConnections
        from .guard import Guard

        config = uvicorn.Config(
            Guard(create_app(service), self._token, self._names),
            ssl_certfile=self._certificate,
            ssl_keyfile=self._key,
            access_log=False,  # a query has users' words, and Lexonomy puts the token there too
            log_level="error",
            http=ClosingIdleConnections,
            ws="none",
            lifespan="off",
            proxy_headers=False,
            server_header=False,
            limit_concurrency=MAX_CONNECTIONS,
            timeout_keep_alive=IDLE_SECONDS,
            timeout_graceful_shutdown=2,
        )
        config.load()
        server = uvicorn.Server(config)
        thread = threading.Thread(target=server.run, args=([self._socket],), daemon=True)
        thread.start()
        address = _EVERY_ADDRESS.get(self._address, self._address)
        record = registry.ServerRecord(
            url_of(address, self.port, tls=bool(self._certificate)),
            self.port,
            os.getpid(),
            str(self._certificate.resolve()) if self._certificate else "",
        )
        try:
            with registry.announced(record):
                yield
        finally:
            server.should_exit = True
            thread.join()


def _listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listening = socket.create_server((host, port), family=family, backlog=MAX_CONNECTIONS)
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno and error.errno > 0 else "No such address"
        raise ServerError(
            f"Cannot listen on {host}, port {port}: {cause}. Choose another port or host."
        ).see("port", "host") from error
    # Connections inherit this. Without it, each small event waits for the last one's receipt.
    listening.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listening


def _check_certificate(certificate: Path, key: Path | None) -> None:
    try:
        ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER).load_cert_chain(certificate, key, password="")
    except OSError as error:
        raise InputError(
            certificate, "this must be a PEM certificate, and its key must have no password."
        ).see("tls-key") from error
