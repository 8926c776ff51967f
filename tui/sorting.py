"""A word's lines in groups, each with a draft, for the editor to put right and make an entry of."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, ClassVar

from textual.binding import Binding, BindingType
from textual.content import Content
from textual.widget import Widget
from textual.widgets import Static

from lexiplug.dictionary import EditError, StoredDraft
from lexiplug.dictionary.types import BEST_EXAMPLES
from lexiplug.drafting.agenda import Item
from lexiplug.errors import LexiplugError
from lexiplug.senses import proposals
from lexiplug.senses.types import Fit

from . import fits
from .concordance import KEYWORD
from .dialogs import Dialog, Job, Picker
from .drafts import progress
from .fields import Field
from .form import Values
from .house_style import CheckedForm
from .lists import Block, Blocks
from .proposals import Citation
from .text import MUTED, counted, joined, literal
from .worker import Failure, Loading

if TYPE_CHECKING:
    from .workbench import Workbench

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


@dataclass(eq=False)
class _Group:
    lines: list[int]
    """The most typical first."""
    wanted: bool
    unfolded: bool = False
    choice: int = 0
    edited: tuple[StoredDraft, str] | None = None
    """The editor's wording outlives any regrouping."""
    proposal: proposals.Proposal = field(init=False)


_Place = tuple[_Group, int | None]


class Sorting(Dialog):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding(key, action, priority=True) for key, action, _ in _KEYS
    ]

    def __init__(
        self,
        bench: "Workbench",
        lines: Sequence[Citation],
        groups: list[list[int]],
        found: Sequence[Fit],
    ) -> None:
        self.word = lines[0].headword
        super().__init__(f"Senses of “{self.word}” · {counted(len(lines), 'line')}", "save")
        self.bench, self.assistant, self.fits = bench, bench.proposals.assistant, found
        self.items = [Item(line.usage, line=line.line) for line in lines]
        senses = proposals.worth_drafting(groups)
        self.groups = [_Group(each, self._is_new(each)) for each in groups[:senses]]
        if strays := [at for each in groups[senses:] for at in each]:
            self.groups.append(_Group(strays, wanted=False))
        self.list, self.message = Blocks[_Place](), Static(classes="message")
        self._texts: dict[_Group, str] = {}
        self._has_work = self._warned = False

    def body(self) -> Iterable[Widget]:
        return self.list, self.message

    def hints(self) -> list[tuple[str, str, str]]:
        own = [(key, hint, f"screen.{action}") for key, action, hint in _KEYS if hint]
        return own + super().hints()

    def on_mount(self) -> None:
        self.assistant.listeners.append(self._show)
        self.assistant.forget_failure()
        self._regrouped(self.groups[0])
        self._has_work = False

    def on_unmount(self) -> None:
        self.assistant.unsubscribe(self._show)

    def on_resize(self) -> None:
        self._show()

    # Drafts

    def _fit(self, lines: Sequence[int]) -> Fit:
        return proposals.common_fit([self.fits[at] for at in lines])

    def _is_new(self, lines: Sequence[int]) -> bool:
        return not fits.is_sure(self._fit(lines))

    def _drafts(self, group: _Group) -> list[StoredDraft] | None:
        """None until the model has answered."""
        result = self.assistant.results.get(group.proposal.request(self.bench.proposals.count))
        return group.proposal.drafts_in(result) if result else None

    def _wording(self, group: _Group) -> tuple[StoredDraft, str] | None:
        if group.edited:
            line, *rest = (item.line for item in group.proposal.read if item.line)
            return replace(group.edited[0], line=line, evidence=tuple(rest)), group.edited[1]
        if drafts := self._drafts(group):
            # Two senses with one definition would be saved as one.
            earlier = (each for each in self.groups[: self.groups.index(group)] if each.wanted)
            taken = {self._texts.get(each) for each in earlier}
            drafts = [draft for draft in drafts if draft.text not in taken] or drafts
            return (draft := drafts[group.choice % len(drafts)]), draft.text
        return None

    def _regrouped(self, *at: _Group) -> None:
        self.groups = [group for group in self.groups if group.lines]
        self.groups.sort(key=lambda group: (not group.wanted, -len(group.lines)))
        for group in self.groups:
            read = proposals.evidence(group.lines, self.items)
            group.proposal = proposals.Proposal(tuple(self.items[line] for line in read))
        self._has_work, self._warned = True, False
        self._show(next(group for group in (*at, *self.groups) if group.lines))
        waiting = (group for group in self.groups if group.wanted and not group.edited)
        self.assistant.want(*(g.proposal.request(self.bench.proposals.count) for g in waiting))

    # Showing

    def _heading(self, number: int, group: _Group) -> Block[_Place]:
        wording, state = self._wording(group), self.assistant.state
        self._texts[group] = wording[1] if wording else ""
        if not group.wanted:
            text = literal("skipped; d drafts it", f"italic {MUTED}")
        elif wording:
            text = joined(literal(wording[1], "bold"), literal(wording[0].pos, "italic $secondary"))
        elif isinstance(state, Failure):
            text = literal(state.text, "$error")
        elif self._drafts(group) is not None:
            text = literal(
                "No draft passed the checks. Move a line, or skip the group.", "$warning"
            )
        else:
            text = progress(state) if isinstance(state, Loading) else literal("Drafting…", MUTED)
        about = [counted(len(group.lines), "line"), fits.verdict(self._fit(group.lines))]
        body = joined(text, literal(" · ".join(filter(None, about)), MUTED), by="  ")
        return Block((group, None), body, literal(f"{number} ", "bold $primary"))

    def _line(self, group: _Group, at: int) -> Block[_Place]:
        usage, width = self.items[at].usage, (self.list.size.width or 70) - 5
        (start, end), side = usage.span, width // 2 - 4
        left = literal(usage.context[max(0, start - side) : start])
        body = left.pad_left(max(0, side - left.cell_length)) + literal(usage.form, KEYWORD)
        body = (body + literal(usage.context[end : end + width])).truncate(width, ellipsis=True)
        is_example = group.wanted and self.items[at] in group.proposal.read[:BEST_EXAMPLES]
        return Block((group, at), body, literal("  ▸ " if is_example else "    ", "$success"))

    def _show(self, at: _Group | None = None) -> None:
        if not all(hasattr(group, "proposal") for group in self.groups):
            return
        blocks = []
        for number, group in enumerate(self.groups, 1):
            first = proposals.evidence(group.lines, self.items)
            lines = list(dict.fromkeys([*first, *group.lines]))
            shown = lines if group.unfolded else lines[:_FOLDED_LINES]
            blocks += [self._heading(number, group), *(self._line(group, each) for each in shown)]
            if more := len(lines) - len(shown):
                note = literal(f"{more:,} more; space shows them", f"italic {MUTED}")
                blocks.append(Block((group, None), note, Content("    ")))
        places = [block.value for block in blocks]
        self.list.show(blocks, places.index((at, None)) if at else self.list.cursor)

    def _say(self, text: str) -> None:
        self.message.update(literal(text, "$warning"))

    # Keys

    @property
    def _current(self) -> _Place:
        self._say("")
        return self.list.blocks[self.list.cursor].value

    def _others(self, group: _Group) -> list[Block[_Group]]:
        headings = (self._heading(number, each) for number, each in enumerate(self.groups, 1))
        return [Block(h.value[0], h.body, h.lead) for h in headings if h.value[0] is not group]

    def action_unfold(self) -> None:
        group, _ = self._current
        group.unfolded = not group.unfolded
        self._show(group)

    def action_toggle_wanted(self) -> None:
        group, _ = self._current
        group.wanted = not group.wanted
        self._regrouped(group)

    def action_next_draft(self) -> None:
        group, _ = self._current
        if group.edited:
            return self._say("You have edited this definition. Press e to change it.")
        group.choice += 1
        self._show()

    def action_edit(self) -> None:
        group, _ = self._current
        if not (wording := self._wording(group)):
            return self._say("The group has no draft yet.")
        draft, text = wording

        def keep(values: Values) -> None:
            if not values["definition"]:
                raise EditError("Type a definition, or press Esc.")
            group.edited = draft, values["definition"]
            self._regrouped(group)

        form = CheckedForm(
            f"Define “{self.word}”",
            [Field("definition", "Definition", kind="prose")],
            keep,
            read=lambda: {"definition": text},
            verb="keep",
        )
        self.app.push_screen(form.checking(self.bench, lambda: (self.word, draft.pos, "")))

    def action_merge(self) -> None:
        group, _ = self._current

        def merge(other: _Group) -> None:
            larger, smaller = sorted((group, other), key=lambda each: -len(each.lines))
            pairs = [
                (at / len(each.lines), line)
                for each in (larger, smaller)
                for at, line in enumerate(each.lines)
            ]
            larger.lines, smaller.lines = [line for _, line in sorted(pairs)], []
            larger.wanted, larger.edited = (
                group.wanted or other.wanted,
                group.edited or other.edited,
            )
            self._regrouped(larger)

        if not (others := self._others(group)):
            return self._say("There is no other group.")
        self.app.push_screen(Picker("Merge with which group?", others, merge, verb="merge"))

    def action_split(self) -> None:
        (group, _), process = self._current, self.bench.desk.matcher.process
        if len(group.lines) < 2 or not process:
            return self._say("A group of one line cannot be split.")
        usages, lines = [self.items[at].usage for at in group.lines], group.lines

        def split(parts: list[list[int]]) -> None:
            group.lines, *rest = ([lines[at] for at in part] for part in parts)
            self.groups += [_Group(part, wanted=True) for part in rest]
            self._regrouped(group)

        self.app.push_screen(Job("Splitting", lambda _: process.call("group", usages, 2), split))

    def action_transfer(self) -> None:
        group, line = self._current
        if line is None:
            return self._say("Go down to a line first; t then moves it to another group.")

        def move(target: _Group) -> None:
            group.lines.remove(line)
            target.lines.append(line)
            self.groups += [] if target in self.groups else [target]
            cursor = self.list.cursor
            self._regrouped(group, target)
            self.list.go_to(cursor)

        choices = [
            *self._others(group),
            Block(_Group([], True), literal("a new group"), literal("+ ")),
        ]
        self.app.push_screen(Picker("Move the line to", choices, move, verb="move"))

    def action_submit(self) -> None:
        wordings = [self._wording(group) for group in self.groups if group.wanted]
        if not wordings:
            return self._say("Every group is skipped. Press d on one to draft it.")
        if None in wordings:
            return self._say("A group has no draft yet. Wait for it, or skip it with d.")
        texts = {each[1] for each in wordings if each}
        try:
            entry = self.bench.dictionary.accept_drafts([each for each in wordings if each])
        except LexiplugError as error:
            return self._say(str(error))
        self.leave(lambda: self.bench.changed(f"Saved {counted(len(texts), 'sense')}", entry))

    def action_cancel(self) -> None:
        if self._has_work and not self._warned:
            self._warned = True
            return self._say("Not saved. Press Esc again to discard your changes.")
        self.leave()
