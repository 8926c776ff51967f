"""Gives each key to the app only when the key before it has had its effect.

Textual sends a key to whichever widget has the focus as the key arrives, and runs bindings
later. In a burst, the letters of "/bank" would reach the lines before "/" had moved the focus,
and "a" would accept a draft.
"""

import asyncio
from collections import deque

from textual import events
from textual.app import App
from textual.screen import Screen

from .flows import is_flow_at_work
from .widgets.text import inert

_FIRST_PAUSE_SECONDS = 0.001
_LONGEST_PAUSE_SECONDS = 0.02


class LoadingScreen(Screen[None]):
    """A screen on which some keys need what is still being loaded."""

    def is_ready_for(self, event: events.Key | events.Paste) -> bool:
        """Whether the key can be given now. If not, it and those after it wait."""
        raise NotImplementedError


class TypeAheadApp(App[None]):
    """An app in which keys and pasted text take effect in order, however fast they come.

    A key waits for the messages and the flows that earlier keys set going. So a handler that has
    to await something must be a `flow`.
    """

    def __init__(self) -> None:
        super().__init__()
        self.typed_ahead: deque[events.Key | events.Paste] = deque()

    async def on_event(self, event: events.Event) -> None:
        if not isinstance(event, events.Key | events.Paste) or event.is_forwarded:
            return await super().on_event(event)
        if isinstance(event, events.Paste):
            event.text = inert(event.text)
        self.typed_ahead.append(event)
        if len(self.typed_ahead) == 1:
            self.run_worker(self._hand_over_keys, group="keys")  # type: ignore[arg-type]

    async def _hand_over_keys(self) -> None:
        while self.typed_ahead:
            await self._wait_until_ready_for(self.typed_ahead[0])
            await super().on_event(self.typed_ahead[0])
            self.typed_ahead.popleft()

    async def _wait_until_ready_for(self, event: events.Key | events.Paste) -> None:
        pause = _FIRST_PAUSE_SECONDS
        while True:
            was_ready = self._is_ready_for(event)
            # A message that the app is in the middle of handling is in no queue, so go behind it.
            caught_up = asyncio.Event()
            self.call_later(caught_up.set)
            await caught_up.wait()
            if not self._is_ready_for(event):
                await asyncio.sleep(pause)
                # Looking too often would slow the very work that the key waits for.
                pause = min(pause * 1.2, _LONGEST_PAUSE_SECONDS)
            elif was_ready:
                return

    def is_settled(self) -> bool:
        """Whether all that earlier keys set going has been done, or waits for the user."""
        widgets = self.screen.walk_children(with_self=True)
        has_messages = any(node.message_queue_size for node in (self, *widgets))
        return self.screen.is_mounted and not has_messages and not is_flow_at_work(self)

    def _is_ready_for(self, event: events.Key | events.Paste) -> bool:
        if not self.screen_stack:
            return False
        screen = self.screen
        if isinstance(screen, LoadingScreen) and not screen.is_ready_for(event):
            return False
        return self.is_settled()
