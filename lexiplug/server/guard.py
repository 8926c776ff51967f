"""What every request passes before any route sees it."""

import asyncio
import base64
import hmac
import json
import threading
from collections.abc import Collection
from contextlib import suppress
from urllib.parse import urlsplit

from starlette.datastructures import Headers
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from ..client.addresses import is_loopback
from ..client.errors import Refusal

MAX_BODY = 256 * 1024
BODY_SECONDS = 10


def refusal_response(refusal: Refusal) -> Response:
    """A refusal as an HTTP answer."""
    headers = {401: {"WWW-Authenticate": "Bearer"}, 429: {"Retry-After": "1"}}
    body = json.dumps(refusal.body())  # as ASCII: a message may quote text that UTF-8 cannot hold
    return Response(body, refusal.status, headers.get(refusal.status), "application/json")


class Guard:
    """Checks host, origin, token and size. Sets `request.state.gone` once the client has left."""

    def __init__(self, app: ASGIApp, token: str, names: Collection[str]) -> None:
        self._app = app
        self._token = token.encode()
        self._names = {name.lower() for name in names}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        headers = Headers(scope=scope)
        try:
            self._check_site(headers, scope)
            self._check_token(headers.get("authorization", ""))
            body = await _read_body(headers, receive)
        except Refusal as refusal:
            response = refusal_response(refusal)
            if refusal.status == 401 and "lexiplug-challenge" in headers:
                response.headers["Lexiplug-Proof"] = self._proof(headers, scope)
            return await response(scope, receive, send)
        if body is None:
            return None

        gone = scope.setdefault("state", {})["gone"] = threading.Event()
        leaving = asyncio.ensure_future(receive())  # after the body, nothing but a disconnect comes
        leaving.add_done_callback(lambda _: gone.set())
        unread: list[Message] = [{"type": "http.request", "body": body}]

        async def replay() -> Message:
            return unread.pop() if unread else await asyncio.shield(leaving)

        try:
            await self._app(scope, replay, send)
        finally:
            leaving.cancel()

    def _check_site(self, headers: Headers, scope: Scope) -> None:
        """A web page can reach a local port, under its own name if it rebinds that name."""
        host = headers.get("host", "")
        name = ""
        with suppress(ValueError):
            if (url := urlsplit(f"//{host}")).netloc == host and url.username is None:
                name = url.hostname or ""
        if not (is_loopback(name) or name in self._names or name == scope["server"][0]):
            raise Refusal(
                403,
                "foreign_host",
                "The Host header does not name this server. If it is one of its names, "
                "give that name when starting it.",
            )
        own = f"{scope['scheme']}://{host}".lower()
        if any(origin.lower() != own for origin in headers.getlist("origin")):
            raise Refusal(403, "foreign_origin", "Web pages may not call this server.")

    def _proof(self, headers: Headers, scope: Scope) -> str:
        """Shows a client, before it sends its token, that this server has the same one.

        The address is signed too, so that a stranger on another port cannot pass the question on.
        """
        host, port = scope["server"]
        signed = f"{host} {port} {headers['lexiplug-challenge']}"
        return hmac.new(self._token, signed.encode(), "sha256").hexdigest()

    def _check_token(self, authorization: str) -> None:
        scheme, _, credentials = authorization.partition(" ")
        offered = b""
        if scheme.lower() == "bearer":
            offered = credentials.strip().encode()
        elif scheme.lower() == "basic":  # Lexonomy's corpus list
            with suppress(ValueError):
                offered = base64.b64decode(credentials).rpartition(b":")[2]
        if not hmac.compare_digest(offered, self._token):
            raise Refusal(
                401,
                "invalid_api_key",
                "The token is missing or wrong. Send `Authorization: Bearer TOKEN`; "
                "`lexiplug serve` names the token's file when it starts.",
            )


async def _read_body(headers: Headers, receive: Receive) -> bytes | None:
    """None if the client left first."""
    too_large = Refusal(413, "too_large", f"A request may have at most {MAX_BODY:,} bytes.")
    if int(headers.get("content-length", 0)) > MAX_BODY:
        raise too_large
    body = bytearray()
    try:
        async with asyncio.timeout(BODY_SECONDS):
            while (message := await receive())["type"] == "http.request":
                body += message.get("body", b"")
                if len(body) > MAX_BODY:
                    raise too_large
                if not message.get("more_body"):
                    return bytes(body)
    except TimeoutError:
        raise Refusal(408, "too_slow", f"The request took over {BODY_SECONDS} s to come.") from None
    return None
