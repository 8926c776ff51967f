"""The screen for putting a word's groups of lines right, and making an entry of them."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING, ClassVar

from textual.binding import Binding, BindingType
from textual.content import Content
from textual.widget import Widget
from textual.widgets import Static

from lexiplug.dictionary import EditError
from lexiplug.dictionary.storage.documents import dump
from lexiplug.dictionary.types import BEST_EXAMPLES
from lexiplug.drafting import Request
from lexiplug.errors import LexiplugError

from ..forms.base import Values
from ..forms.fields import Field
from ..forms.rewriting import RewritingForm
from ..grouping import Group, Grouping, Wording, memory_key
from ..panes import sense_marks
from ..panes.concordance import KEYWORD
from ..panes.drafts import caption, pending
from ..widgets.dialogs import Dialog, Job, Picker
from ..widgets.lists import Block, Blocks
from ..widgets.text import MUTED, counted, joined, literal, typed

if TYPE_CHECKING:
    from .main import Workbench

_FOLDED_LINES = 4
_KEYS = (
    ("e", "edit", "edit"),
    ("n", "next_draft", "next"),
    ("m", "merge", "merge"),
    ("s", "split", "split"),
    ("t", "transfer", "move"),
    ("d", "toggle_wanted", "skip"),
    ("space", "unfold", ""),
)


_Place = tuple[Group, int | None]


class _GroupForm(RewritingForm):
    def __init__(self, sorting: "Sorting", group: Group, wording: Wording) -> None:
        self.sorting, self.group, self._original = sorting, group, wording[0]
        super().__init__(
            f"Define “{sorting.word}”",
            [Field("definition", "Definition", kind="prose")],
            self._save,
            read=lambda: {"definition": wording[1]},
            verb="keep",
        )
        grouping = sorting.grouping
        self.checking(sorting.bench, lambda: (sorting.word, self._original.pos, ""))
        self.rewriting(lambda: (grouping.lines[at] for at in grouping.evidence(group)))

    def on_text_area_changed(self) -> None:
        if self.is_active and (text := typed(self.prose.text)):
            wording = self.draft or self._original, text
            self.sorting.remember(self.sorting.grouping.with_wording(self.group, wording))

    def _save(self, values: Values) -> None:
        if not values["definition"]:
            raise EditError("Type a definition, or press Esc.")
        self.group.edited = self.draft or self._original, values["definition"]
        self.sorting.regrouped(self.group)


class Sorting(Dialog):
    """The editor's work is kept among the unsaved texts until the screen is left."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding(key, action, priority=True) for key, action, _ in _KEYS
    ]

    def __init__(self, bench: "Workbench", grouping: Grouping, *, recovered: bool = False) -> None:
        self.word, size = grouping.lines[0].headword, counted(len(grouping.lines), "line")
        super().__init__(f"Senses of “{self.word}” · {size}", "save")
        self.bench, self.assistant, self.grouping = bench, bench.proposals.assistant, grouping
        self.list, self.message = Blocks[_Place](), Static(classes="message")
        self._has_work, self._warned = recovered, False

    def body(self) -> Iterable[Widget]:
        return self.list, self.message

    def hints(self) -> list[tuple[str, str, str]]:
        own = [(key, hint, f"screen.{action}") for key, action, hint in _KEYS if hint]
        return own + super().hints()

    def on_mount(self) -> None:
        self.assistant.listeners.append(self._show)
        self.assistant.forget_failure()
        self._show()
        if self._has_work:
            self._say("This is what you were sorting when the app last closed.", "$success")

    def on_screen_resume(self) -> None:
        """A form may have had the model, and have kept a wording that was then given up."""
        self._carry_on()

    def on_unmount(self) -> None:
        self.assistant.unsubscribe(self._show)

    def on_resize(self) -> None:
        self._show()

    # Keeping up with changes

    def _request(self, group: Group) -> Request:
        return self.grouping.proposal(group).request(self.bench.proposals.count)

    def _wordings(self) -> dict[Group, Wording]:
        return self.grouping.wordings(self.assistant.results, self.bench.proposals.count)

    def regrouped(self, *at: Group) -> None:
        self.grouping.tidy()
        self._has_work, self._warned = True, False
        self._show(next(group for group in at if group.lines))
        self._carry_on()

    def _carry_on(self) -> None:
        if self._has_work:
            self.remember(self.grouping)
        else:
            self._forget()
        waiting = (group for group in self.grouping.groups if group.wanted and not group.edited)
        self.assistant.want(*map(self._request, waiting))

    def remember(self, grouping: Grouping) -> None:
        try:
            self.bench.dictionary.unsaved.put(memory_key(self.word), dump(grouping))
        except LexiplugError as error:
            self._say(f"This work would not survive a crash. {error}")

    def _forget(self) -> None:
        with suppress(OSError):
            self.bench.dictionary.unsaved.drop(memory_key(self.word))

    # Showing

    def _headings(self) -> dict[Group, Block[_Place]]:
        wordings, headings = self._wordings(), {}
        for number, group in enumerate(self.grouping.groups, 1):
            about = [
                counted(len(group.lines), "line"),
                sense_marks.verdict(self.grouping.fit(group.lines)),
            ]
            text = self._definition(group, wordings.get(group))
            body = joined(text, literal(" · ".join(filter(None, about)), MUTED), by="  ")
            headings[group] = Block[_Place](
                (group, None), body, literal(f"{number} ", "bold $primary")
            )
        return headings

    def _definition(self, group: Group, wording: Wording | None) -> Content:
        if not group.wanted:
            return literal("skipped; d drafts it", f"italic {MUTED}")
        if wording:
            draft, text = wording
            # The warnings were about the model's wording.
            shown = draft if text == draft.text else replace(draft, text=text, warnings=())
            return caption(shown, "bold")
        if self._request(group) in self.assistant.results:
            return literal(
                "No draft passed the checks. Move a line, or skip the group.", "$warning"
            )
        return pending(self.assistant.state)

    def _line(self, group: Group, at: int, is_example: bool) -> Block[_Place]:
        usage, width = self.grouping.lines[at].usage, (self.list.size.width or 70) - 5
        (start, end), side = usage.span, width // 2 - 4
        left = literal(usage.context[max(0, start - side) : start])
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
                note = literal(f"{more:,} more; space shows them", f"italic {MUTED}")
                blocks.append(Block((group, None), note, Content("    ")))
        places = [block.value for block in blocks]
        self.list.show(blocks, places.index((at, None)) if at else self.list.cursor)

    def _say(self, text: str, style: str = "$warning") -> None:
        self.message.update(literal(text, style))

    # Keys

    @property
    def _current(self) -> _Place:
        self._say("")
        return self.list.blocks[self.list.cursor].value

    def _others(self, group: Group) -> list[Block[Group]]:
        headings = self._headings().items()
        return [
            Block(each, shown.body, shown.lead) for each, shown in headings if each is not group
        ]

    def action_unfold(self) -> None:
        group, _ = self._current
        group.unfolded = not group.unfolded
        self._show(group)

    def action_toggle_wanted(self) -> None:
        group, _ = self._current
        group.wanted = not group.wanted
        self.regrouped(group)

    def action_next_draft(self) -> None:
        group, _ = self._current
        if group.edited:
            return self._say("You have edited this definition. Press e to change it.")
        group.choice += 1
        self._show()
        self._carry_on()

    def action_edit(self) -> None:
        group, _ = self._current
        if not (wording := self._wordings().get(group)):
            return self._say("The group has no draft yet.")
        self.app.push_screen(_GroupForm(self, group, wording))

    def action_merge(self) -> None:
        group, _ = self._current

        def merge(other: Group) -> None:
            self.regrouped(self.grouping.merge(group, other))

        if not (others := self._others(group)):
            return self._say("There is no other group.")
        self.app.push_screen(Picker("Merge with which group?", others, merge, verb="merge"))

    def action_split(self) -> None:
        (group, _), process = self._current, self.bench.desk.matcher.process
        if not process:
            return self._say("Splitting needs sense matching, which is off.")
        if len(group.lines) < 2:
            return self._say("A group of one line cannot be split.")
        usages = [self.grouping.lines[at].usage for at in group.lines]

        def split(parts: list[list[int]]) -> None:
            self.grouping.split(group, parts)
            self.regrouped(group)

        self.app.push_screen(Job("Splitting", lambda _: process.call("group", usages, 2), split))

    def action_transfer(self) -> None:
        group, line = self._current
        if line is None:
            return self._say("Go down to a line first; t then moves it to another group.")

        def move(target: Group) -> None:
            cursor = self.list.cursor
            self.grouping.move(line, group, target)
            self.regrouped(group, target)
            self.list.go_to(cursor)

        new = Block(Group([], True), literal("a new group"), literal("+ "))
        choices = [*self._others(group), new]
        self.app.push_screen(Picker("Move the line to", choices, move, verb="move"))

    def action_submit(self) -> None:
        wordings, wanted = self._wordings(), [each for each in self.grouping.groups if each.wanted]
        if not wanted:
            return self._say("Every group is skipped. Press d on one to draft it.")
        if any(group not in wordings for group in wanted):
            return self._say("A group has no draft yet. Wait for it, or skip it with d.")
        try:
            entry = self.bench.dictionary.accept_drafts([wordings[group] for group in wanted])
        except LexiplugError as error:
            return self._say(str(error))
        saved = counted(len({wordings[group][1] for group in wanted}), "sense")
        self._forget()
        self.leave(lambda: self.bench.changed(f"Saved {saved}", entry))

    def action_cancel(self) -> None:
        if self._has_work and not self._warned:
            self._warned = True
            return self._say("Not saved. Press Esc again to discard your changes.")
        self._forget()
        self.leave()
