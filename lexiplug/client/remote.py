"""A drafter whose model is in a server."""

import json
import ssl
import threading
import time
import weakref
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass, field
from itertools import islice
from queue import Empty, SimpleQueue

import httpx

from ..drafting import OnPartial, Request, Result
from ..drafting.limits import check_language, check_request
from ..drafting.records import request_record, result_from
from ..usage import Usage
from .errors import Refusal, ServerError, ServerGone
from .schemas import Health

# A stream carries a sign of life twice a second, however long its request waits.
_TIMEOUT = httpx.Timeout(30, connect=5)
_POLL_SECONDS = 0.05
_RETRY_SECONDS = 1
_MOST_IN_FLIGHT = 128


@dataclass(eq=False)
class _Call:
    request: Request
    outcome: Result | Exception | None = None
    unwanted: threading.Event = field(default_factory=threading.Event)


_News = SimpleQueue[tuple[_Call, list[str] | Result | Exception]]


class RemoteDrafter:
    """Drafts on the lexiplug server at `url`, with several requests in flight at once."""

    def __init__(self, url: str, token: str, trust: ssl.SSLContext) -> None:
        self.url = url
        self._http = httpx.Client(
            base_url=url,
            headers={"Authorization": f"Bearer {token}"},
            verify=trust,
            trust_env=False,  # no proxy setting may send users' text anywhere else
            follow_redirects=False,
            timeout=_TIMEOUT,
            limits=httpx.Limits(max_connections=None, keepalive_expiry=4),
        )
        weakref.finalize(self, self._http.close)
        with self._answer("GET", "/health") as response:
            self.health = Health.model_validate_json(response.read())
        self.name, self.languages = self.health.model.id, self.health.model.languages

    def draft(
        self,
        requests: Iterable[Request],
        *,
        on_partial: OnPartial | None = None,
        cancelled: Callable[[Request], bool] | None = None,
    ) -> Iterator[Result]:
        """Yield one result a request, in order. The server adds no style or senses of its own."""
        waiting = iter(requests)
        # Results are handed on in order, so finished ones hold places: twice keeps a batch full.
        window = min(2 * self.health.batch_size, _MOST_IN_FLIGHT)
        calls: deque[_Call] = deque()
        news: _News = SimpleQueue()
        try:
            while True:
                for request in islice(waiting, window - len(calls)):
                    check_language(request.usage.lang, self.name, self.languages)
                    check_request(request)
                    calls.append(_Call(request))
                    arguments = (calls[-1], bool(on_partial), news)
                    threading.Thread(target=self._carry, args=arguments, daemon=True).start()
                if not calls:
                    return
                while not (outcome := calls[0].outcome):
                    self._listen(calls, news, on_partial, cancelled)
                calls.popleft()
                if isinstance(outcome, Exception):
                    raise outcome
                yield outcome
        finally:
            for call in calls:
                call.unwanted.set()

    def vectors(self, lang: str, space: str, items: Sequence[str] | Sequence[Usage]) -> bytes:
        """The selector's vectors of `items`, as little-endian 16-bit floats."""
        listed = [asdict(each) if isinstance(each, Usage) else each for each in items]
        body = json.dumps({"lang": lang, "space": space, "items": listed}).encode()
        with self._answer("POST", "/v1/vectors", body) as response:
            return response.read()

    def _listen(
        self,
        calls: Iterable[_Call],
        news: _News,
        on_partial: OnPartial | None,
        cancelled: Callable[[Request], bool] | None,
    ) -> None:
        """Callbacks run here, on the caller's thread, as they do with a local model."""
        for call in calls:
            if cancelled and not call.outcome and cancelled(call.request):
                call.outcome = Result(call.request.usage, (), self.name, "Cancelled.")
                call.unwanted.set()
        try:
            call, message = news.get(timeout=_POLL_SECONDS)
        except Empty:
            return
        if not isinstance(message, list):
            call.outcome = call.outcome or message
        elif on_partial and not call.outcome:
            on_partial(call.request, message)

    def _carry(self, call: _Call, partial: bool, news: _News) -> None:
        body = request_record(call.request) | {
            "prepared": True,
            "model": self.health.model.fingerprint,
            "stream": True,
            "partial": partial,
        }
        bulk = call.request.priority == "bulk"
        while not call.unwanted.is_set():
            try:
                self._stream(call, json.dumps(body).encode(), news)
            except Exception as error:
                if bulk and isinstance(error, Refusal) and error.code == "queue_full":
                    time.sleep(_RETRY_SECONDS)
                    continue
                news.put((call, error))
            return

    def _stream(self, call: _Call, body: bytes, news: _News) -> None:
        event = ""
        answered = False
        with self._answer("POST", "/v1/drafts", body) as response:
            for line in response.iter_lines():
                if call.unwanted.is_set():
                    return  # closing the connection cancels the work
                name, _, value = line.partition(": ")
                if name == "event":
                    event = value
                elif name == "data" and event == "partial":
                    news.put((call, json.loads(value)["texts"]))
                elif name == "data" and event == "result":
                    news.put((call, result_from(json.loads(value), call.request.usage)))
                    answered = True
                elif name == "data" and event == "error":
                    raise self._refusal(value)
        if not answered:
            raise ServerGone(f"The server at {self.url} stopped before it answered.")

    @contextmanager
    def _answer(self, method: str, path: str, body: bytes = b"") -> Iterator[httpx.Response]:
        try:
            headers = {"Content-Type": "application/json"}
            with self._http.stream(method, path, content=body, headers=headers) as response:
                if response.status_code != httpx.codes.OK:
                    raise self._refusal(response.read(), response.status_code)
                yield response
        except httpx.HTTPError as error:
            advice = (
                "Name the file of a private certificate or authority in LEXIPLUG_CA_FILE."
                if "CERTIFICATE_VERIFY_FAILED" in str(error)
                else "Check that `lexiplug serve` is running there."
            )
            cause = str(error).rstrip(".") or type(error).__name__
            raise ServerGone(f"No answer from {self.url}: {cause}. {advice}") from error
        except ValueError as error:
            raise ServerError(f"{self.url} did not answer as a lexiplug server does.") from error

    def _refusal(self, body: str | bytes, status: int = 500) -> ServerError:
        with suppress(ValueError, LookupError, TypeError):
            fault = json.loads(body)["error"]
            message = f"{self.url}: {fault['message']}"
            if fault["code"] == "stopping":
                return ServerGone(message)
            return Refusal(fault["status"], fault["code"], message)
        return ServerError(f"{self.url} answered {status}, and not as a lexiplug server does.")
