"""What happens to a request on its way to the model, and to the drafts on their way back."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

from ..drafting import Drafter, OnPartial, Request, Result
from ..drafting.limits import MAX_SENSES, check_request

if TYPE_CHECKING:
    from ..drafting.conventions import HouseStyle
    from ..references import References


def prepared(request: Request, references: References, style: HouseStyle) -> Request:
    """A copy of `request` with its word's reference senses and the defining vocabulary.

    Every interface's requests pass through here. What a request already has is kept.
    """
    check_request(request)
    usage = request.usage
    senses = request.senses or references.senses(usage.headword, usage.lang)[:MAX_SENSES]
    return replace(request, senses=tuple(senses), vocabulary=request.vocabulary or style.vocabulary)


class ProjectDrafter:
    """Gives each request its `references`' senses, and its drafts a dictionary's house style.

    `engine` is the model or server that does the drafting. Callbacks get the caller's own requests.
    """

    def __init__(
        self, engine: Drafter, references: References, house_style: Callable[[], HouseStyle]
    ) -> None:
        self.engine = engine
        self.references = references
        self.house_style = house_style
        self.name = engine.name
        self.languages = engine.languages

    def draft(
        self,
        requests: Iterable[Request],
        *,
        on_partial: OnPartial | None = None,
        cancelled: Callable[[Request], bool] | None = None,
    ) -> Iterator[Result]:
        """Yield one result a request, in order, in the style that the dictionary has now."""
        style = self.house_style()
        unanswered: deque[Request] = deque()
        originals: dict[int, Request] = {}

        def sent_requests() -> Iterator[Request]:
            for request in requests:
                sent = prepared(request, self.references, style)
                originals[id(sent)] = request
                unanswered.append(sent)
                yield sent

        def hear(sent: Request, texts: list[str]) -> None:
            if on_partial:
                on_partial(originals[id(sent)], texts)

        def is_cancelled(sent: Request) -> bool:
            return bool(cancelled and cancelled(originals[id(sent)]))

        results = self.engine.draft(
            sent_requests(),
            on_partial=hear if on_partial else None,
            cancelled=is_cancelled if cancelled else None,
        )
        for result in results:
            yield style.applied(result, originals.pop(id(unanswered.popleft())))
