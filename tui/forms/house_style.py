"""House-style checks: as a definition is typed, over the whole dictionary, and their settings."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from itertools import islice
from typing import TYPE_CHECKING, Self

from textual import on, work
from textual.widget import Widget
from textual.widgets import Static, TextArea

from lexiplug.dictionary import EditError
from lexiplug.errors import LexiplugError
from lexiplug.rules.checker import Checker
from lexiplug.rules.editing import check_rules, codes_in
from lexiplug.rules.findings import CODES, Finding
from lexiplug.rules.vocabulary import read_vocabulary

from ..processes.threads import off_thread
from ..widgets.dialogs import Dialog, Job, Notice, Picker, Report
from ..widgets.lists import Block
from ..widgets.text import MUTED, counted, joined, literal, typed
from .base import Form, Values
from .fields import Field, typed_path, whole_number

if TYPE_CHECKING:
    from ..screens.main import Workbench

_PAUSE = 0.25
_MOST_LISTED = 500
_NO_VOCABULARY = "none"

Subject = Callable[[], tuple[str, str, str]]
"""The headword, its part of speech, and the id of the sense being defined, if it exists."""


class CheckedForm(Form):
    """Shows what is wrong with its `definition` field as it is typed. It never refuses to save."""

    def checking(self, bench: "Workbench", subject: Subject) -> Self:
        self._checked = bench, subject
        self._findings = Static(classes="findings")
        return self

    def body(self) -> Iterable[Widget]:
        *fields, message = super().body()
        return *fields, self._findings, message

    @on(TextArea.Changed)
    @work(exclusive=True, group="checks")
    async def _check(self) -> None:
        (bench, subject), text = self._checked, typed(self.editors["definition"].read())
        about, lang = subject(), bench.lang

        def find() -> list[Finding]:
            with Checker(bench.dictionary, lang=lang) as checker:
                return checker.new_definition(text, *about)

        try:
            notes = [each.message for each in await off_thread(find, after=_PAUSE)]
        except LexiplugError as error:
            notes = [str(error)]
        self._findings.update(joined(*(literal(f"! {n}", "$warning") for n in notes), by="\n"))


def check_all(bench: "Workbench") -> Job[list[Finding]]:
    from ..actions.dictionary import open_entry

    process = bench.desk.matcher.process

    def find(report: Report) -> list[Finding]:
        same = partial(process.call, "mean_the_same", report=report) if process else None
        with Checker(bench.dictionary, lang=bench.lang, mean_the_same=same) as checker:
            found = checker.everything(lambda share: report(f"Checking {share:.0%}"))
            return list(islice(found, _MOST_LISTED))

    def choose(each: Finding) -> None:
        if each.entry_id:
            return open_entry(bench, each.entry_id, each.sense_id)
        bench.open(each.headword)

    def show(found: list[Finding]) -> Dialog:
        if not found:
            return Notice("House style", "Nothing found.")
        choices = [
            Block(
                each,
                joined(literal(each.message), literal(each.text, f"italic {MUTED}"), by="\n"),
                literal(f"{each.headword} {each.sense}", "$primary").truncate(
                    17, ellipsis=True, pad=True
                )
                + " ",
            )
            for each in found
        ]
        note = "These are the first; “lexiplug check” lists all." * (len(found) == _MOST_LISTED)
        heading = f"House style · {counted(len(found), 'finding')}"
        return Picker(heading, choices, choose, verb="open", note=note)

    return Job("Checking", find, show, writes=False)


def rules_form(bench: "Workbench") -> Form:
    dictionary = bench.dictionary

    def read() -> Values:
        rules = dictionary.settings.rules
        limits = {name: str(getattr(rules, name)) for name in ("fewest_words", "most_words")}
        return limits | {"ignored": ", ".join(rules.ignored)}

    def save(values: Values) -> None:
        settings, file = dictionary.settings, values["vocabulary"]
        vocabulary = () if file == _NO_VOCABULARY else settings.rules.vocabulary
        if file not in ("", _NO_VOCABULARY):
            vocabulary = read_vocabulary(typed_path(file, must_exist=True))
        if not (most := whole_number(values["most_words"], "most words")):
            raise EditError("Give the most words that a definition may have.")
        rules = replace(
            settings.rules,
            ignored=codes_in(values["ignored"]),
            fewest_words=whole_number(values["fewest_words"], "fewest words"),
            most_words=most,
            vocabulary=vocabulary,
        )
        dictionary.save_settings(replace(settings, rules=check_rules(rules)))
        bench.changed("Saved the house rules")

    now = counted(len(dictionary.settings.rules.vocabulary), "word")
    advice = f"It has {now}. Name a file with one a line, or type {_NO_VOCABULARY}."
    fields = [
        Field("fewest_words", "Fewest words"),
        Field("most_words", "Most words"),
        Field("ignored", "Checks off", ", ".join(CODES), known=CODES),
        Field("vocabulary", "Defining vocabulary", advice, "path"),
    ]
    return Form("House rules", fields, save, read=read)
