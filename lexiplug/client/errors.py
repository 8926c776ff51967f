"""What can go wrong between a client and a server."""

from typing import Any

from ..errors import LexiplugError


class ServerError(LexiplugError):
    """A server cannot be started, reached or used."""

    title = "Server unavailable"


class ServerGone(ServerError):
    """A server does not answer, is stopping, or is no longer the one that was there."""


class Refusal(ServerError):
    """An answer other than 200. `code` is stable, for programs; the message is for people."""

    def __init__(self, status: int, code: str, message: str) -> None:
        super().__init__(status, code, message)
        self.status = status
        self.code = code
        self.message = message

    def __str__(self) -> str:
        return self.message

    def body(self) -> dict[str, Any]:
        """In OpenAI's shape on every route, so that its clients show the message."""
        kind = "server_error" if self.status >= 500 else "invalid_request_error"
        fault = {"message": self.message, "type": kind, "code": self.code, "status": self.status}
        return {"error": fault}
