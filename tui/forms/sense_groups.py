"""The screen for putting a word's groups of lines right, and making an entry of them."""

import json
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import ClassVar

from textual.binding import BindingType
from textual.content import Content
from textual.widget import Widget
from textual.widgets import Static

from lexiplug.dictionary import EditError, StoredDraft
from lexiplug.dictionary.storage.documents import dump
from lexiplug.dictionary.types import BEST_EXAMPLES
from lexiplug.drafting import Request
from lexiplug.errors import LexiplugError
from lexiplug.senses.citations import Citation
from lexiplug.senses.groups import Group, Grouping, Wording

from .. import keymap
from ..flows import ask, flow
from ..messages import DictionaryChanged, Failed
from ..processes import tasks
from ..processes.threads import off_thread
from ..typesetting import sense_marks
from ..typesetting.drafts import pending, remarks
from ..user_keys import key_name
from ..widgets.dialogs import Dialog, Picker
from ..widgets.jobs import in_child
from ..widgets.key_bar import Hint, hints
from ..widgets.lists import Block, Blocks
from ..widgets.text import KEYWORD, MUTED, counted, joined, literal, typed
from ..workspace import Workspace
from .base import Values
from .fields import Field
from .wording import Subject, WordingForm

_FOLDED_LINES = 4
_LEGEND = literal("▸ ", "$success") + literal("marks the lines that become examples.", MUTED)
_Place = tuple[Group, int | None]
"""A group, and one of its lines unless the cursor is on its heading."""


def memory_key(word: str) -> str:
    """Where a word's grouping is kept among the dictionary's unsaved texts."""
    return json.dumps(["sorting", word])


class _GroupForm(WordingForm[Wording]):
    """Edits a group's wording. `keep_typing` gets each version, to put out of a crash's reach."""

    def __init__(
        self,
        workspace: Workspace,
        lines: list[Citation],
        wording: Wording,
        keep_typing: Callable[[Wording], object],
    ) -> None:
        self._first_draft, text = wording
        self._keep_typing = keep_typing
        super().__init__(
            f"Define “{lines[0].headword}”",
            [Field("definition", "Definition", kind="prose")],
            self._wording,
            workspace=workspace,
            subject=lambda _: Subject(lines[0].headword, self._first_draft.pos),
            sentences=lambda _: lines,
            read=lambda: {"definition": text},
            verb="keep",
        )

    def draft_on_show(self) -> StoredDraft | None:
        return self.draft or self._first_draft

    def on_text_area_changed(self) -> None:
        if self.is_active and (text := typed(self.prose.text)):
            self._keep_typing((self.draft or self._first_draft, text))

    def _wording(self, values: Values, rewrite: StoredDraft | None) -> Wording:
        if not values["definition"]:
            raise EditError("Type a definition, or press Esc.")
        return rewrite or self._first_draft, values["definition"]


class SenseGroupsScreen(Dialog[DictionaryChanged]):
    """Its keys are `keymap.GROUPS`. The work is kept among the unsaved texts until it is left."""

    BINDINGS: ClassVar[list[BindingType]] = [*keymap.GROUPS]

    def __init__(
        self, workspace: Workspace, grouping: Grouping, *, recovered: bool = False
    ) -> None:
        self.word = grouping.lines[0].headword
        super().__init__(
            f"Senses of “{self.word}” · {counted(len(grouping.lines), 'line')}", "save"
        )
        self.workspace = workspace
        self.grouping = grouping
        self.list = Blocks[_Place]()
        self.message = Static(_LEGEND, classes="message")
        self._drafter = workspace.drafter
        self._has_work = recovered
        self._warned = False

    def body(self) -> Iterable[Widget]:
        return self.list, self.message

    def hints(self) -> list[Hint]:
        return hints(keymap.GROUPS) + super().hints()

    def on_mount(self) -> None:
        self._drafter.turn_on()
        self._show()
        if self._has_work:
            self._say("This is what you were grouping when the app last closed.", "$success")

    def on_screen_resume(self) -> None:
        """A form may have had the model, and have kept a wording that was then given up."""
        self._carry_on()

    def on_drafter_updated(self) -> None:
        self._show()

    def on_failed(self, message: Failed) -> None:
        message.stop()
        self._say(message.text)

    def on_resize(self) -> None:
        self._show()

    # Keeping up with changes

    def _request(self, group: Group) -> Request:
        drafts = self.workspace.drafts
        return self.grouping.request(group, drafts.count, drafts.hint)

    def _wordings(self) -> dict[Group, Wording]:
        drafts = self.workspace.drafts
        return self.grouping.wordings(self._drafter.results, drafts.count, drafts.hint)

    def _regrouped(self, *at: Group) -> None:
        self.grouping.tidy()
        self._has_work = True
        self._warned = False
        self._show(next(group for group in at if group.lines))
        self._carry_on()

    def _carry_on(self) -> None:
        if self._has_work:
            self._remember(self.grouping)
        else:
            self._forget()
        waiting = (group for group in self.grouping.groups if group.wanted and not group.edited)
        self._drafter.want(*map(self._request, waiting))

    def _remember(self, grouping: Grouping) -> None:
        try:
            self.workspace.dictionary.unsaved.put(memory_key(self.word), dump(grouping))
        except LexiplugError as error:
            self._say(f"This work would not survive a crash. {error}")

    def _forget(self) -> None:
        with suppress(OSError):
            self.workspace.dictionary.unsaved.drop(memory_key(self.word))

    # Showing

    def _headings(self) -> dict[Group, Block[_Place]]:
        wordings = self._wordings()
        headings = {}
        for number, group in enumerate(self.grouping.groups, 1):
            about = [
                counted(len(group.lines), "line"),
                sense_marks.verdict(self.grouping.fit(group.lines)),
            ]
            wording = wordings.get(group) if group.wanted else None
            tail = literal(" · ".join(filter(None, about)), MUTED)
            if wording:
                draft, text = wording
                # The warnings were about the model's wording.
                shown = draft if text == draft.text else replace(draft, warnings=())
                tail = joined(remarks(shown), tail, by="  ")
            lead = literal(f"{number} ", "bold $primary")
            body = self._definition(group, wording)
            headings[group] = Block[_Place]((group, None), body, lead, tail)
        return headings

    def _definition(self, group: Group, wording: Wording | None) -> Content:
        if not group.wanted:
            return literal(f"skipped; {key_name('groups.skip')} drafts it", f"italic {MUTED}")
        if wording:
            return literal(wording[1], "bold")
        if self._request(group) in self._drafter.results:
            return literal(
                "No draft passed the checks. Move a line, or skip the group.", "$warning"
            )
        return pending(self._drafter.state)

    def _line(self, group: Group, at: int, is_example: bool) -> Block[_Place]:
        usage = self.grouping.lines[at].usage
        start, end = usage.span
        width = (self.list.size.width or 70) - 5
        side = width // 2 - 4
        before = usage.context[:start]
        left = literal(before if len(before) <= side else "…" + before[start - side + 1 :])
        body = left.pad_left(max(0, side - left.cell_length)) + literal(usage.form, KEYWORD)
        body = (body + literal(usage.context[end : end + width])).truncate(width, ellipsis=True)
        return Block((group, at), body, literal("  ▸ " if is_example else "    ", "$success"))

    def _show(self, at: Group | None = None) -> None:
        blocks = []
        for group, heading in self._headings().items():
            lines = list(dict.fromkeys([*self.grouping.evidence(group), *group.lines]))
            examples = lines[:BEST_EXAMPLES] if group.wanted else []
            shown = lines if group.unfolded else lines[:_FOLDED_LINES]
            blocks += [heading, *(self._line(group, each, each in examples) for each in shown)]
            if more := len(lines) - len(shown):
                note = literal(
                    f"{more:,} more; {key_name('groups.unfold')} shows them", f"italic {MUTED}"
                )
                blocks.append(Block((group, None), note, Content("    ")))
        places = [block.value for block in blocks]
        self.list.show(blocks, places.index((at, None)) if at else self.list.cursor)

    def _say(self, text: str, style: str = "$warning") -> None:
        self.message.update(literal(text, style) or _LEGEND)

    # Keys

    @property
    def _current(self) -> _Place:
        self._say("")
        return self.list.blocks[self.list.cursor].value

    def _others(self, group: Group) -> list[Block[Group]]:
        headings = self._headings().items()
        return [
            Block(each, shown.body, shown.lead, shown.tail)
            for each, shown in headings
            if each is not group
        ]

    def action_unfold(self) -> None:
        group, _ = self._current
        group.unfolded = not group.unfolded
        self._show(group)

    def action_skip(self) -> None:
        group, _ = self._current
        group.wanted = not group.wanted
        self._regrouped(group)

    def action_next_draft(self) -> None:
        group, _ = self._current
        if group.edited:
            return self._say(
                f"You have edited this one. Press {key_name('groups.edit')} to change it."
            )
        group.choice += 1
        self._show()
        self._carry_on()

    @flow
    async def action_edit(self) -> None:
        group, _ = self._current
        if not (wording := self._wordings().get(group)):
            raise EditError("The group has no draft yet.")
        lines = [self.grouping.lines[at] for at in self.grouping.evidence(group)]

        def keep_typing(so_far: Wording) -> None:
            self._remember(self.grouping.with_wording(group, so_far))

        group.edited = await ask(_GroupForm(self.workspace, lines, wording, keep_typing))
        self._regrouped(group)

    @flow
    async def action_merge(self) -> None:
        group, _ = self._current
        if not (others := self._others(group)):
            raise EditError("There is no other group.")
        other = await ask(Picker("Merge with which group?", others, verb="merge"))
        self._regrouped(self.grouping.merge(group, other))

    @flow
    async def action_split(self) -> None:
        group, _ = self._current
        if len(group.lines) < 2:
            raise EditError("A group of one line cannot be split.")
        task = partial(tasks.halve, usages=[self.grouping.lines[at].usage for at in group.lines])
        halves = await in_child("Splitting", self.workspace.require_finder(), task)
        self.grouping.split(group, halves)
        self._regrouped(group)

    @flow
    async def action_move_line(self) -> None:
        group, line = self._current
        if line is None:
            raise EditError("Go down to a line first. It can then be moved to another group.")
        cursor = self.list.cursor
        new = Block(Group([], wanted=True), literal("a new group"), literal("+ "))
        target = await ask(Picker("Move the line to", [*self._others(group), new], verb="move"))
        self.grouping.move(line, group, target)
        self._regrouped(group, target)
        self.list.go_to(cursor)

    @flow
    async def action_submit(self) -> None:
        wordings = self._wordings()
        wanted = [group for group in self.grouping.groups if group.wanted]
        skip = key_name("groups.skip")
        if not wanted:
            raise EditError(f"Every group is skipped. Press {skip} on one to draft it.")
        if any(group not in wordings for group in wanted):
            raise EditError(f"A group has no draft yet. Wait for it, or skip it with {skip}.")
        chosen = [wordings[group] for group in wanted]
        entry = await off_thread(self.workspace.dictionary.accept_drafts, chosen)
        self._forget()
        saved = counted(len({text for _, text in chosen}), "sense")
        self.answer(DictionaryChanged(f"Saved {saved}", entry))

    def action_cancel(self) -> None:
        if self._has_work and not self._warned:
            self._warned = True
            return self._say("Not saved. Press Esc again to discard your changes.")
        self._forget()
        self.answer(None)
