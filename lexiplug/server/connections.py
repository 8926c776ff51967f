"""Closes connections that ask for nothing, since enough of them would lock everyone else out."""

import asyncio

from uvicorn.protocols.http.h11_impl import H11Protocol


class ClosingIdleConnections(H11Protocol):
    """Allows the keep-alive time for each request's headers to arrive.

    uvicorn's own timer starts only after a first answer, and stops at the first byte that follows.
    """

    _deadline: asyncio.TimerHandle | None = None

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._await_request()

    def on_response_complete(self) -> None:
        super().on_response_complete()
        self._await_request()

    def connection_lost(self, exc: Exception | None) -> None:
        if self._deadline:
            self._deadline.cancel()
        super().connection_lost(exc)

    def _await_request(self) -> None:
        if self._deadline:
            self._deadline.cancel()
        self._deadline = self.loop.call_later(self.timeout_keep_alive, self._close_if_idle)

    def _close_if_idle(self) -> None:
        if self.cycle is None or self.cycle.response_complete:
            self.transport.close()
