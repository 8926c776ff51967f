"""A bulk run: from a corpus or a dictionary's gaps, through matching, to drafts."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, fields, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from ..drafting import Drafter, Request, Result
from ..drafting.limits import check_count, check_hint, check_language, check_request
from ..errors import LexiplugError
from ..processes import is_main_process, process_count
from .drafters import StrPath

if TYPE_CHECKING:
    from ..corpus.types import Progress
    from ..dictionary import StoredDraft
    from ..drafting.plan import DraftPlan, PlannedUsage
    from ..senses.proposals import Proposal
    from .project import Project

USAGES_A_WORD = 3
LINES_TO_GROUP = 200
_LINES_TO_SIFT = 30
_ENTERED_WORDS_TO_SIFT = 60


@dataclass(frozen=True, kw_only=True)
class Suggestion(Result):
    """Drafts, with the lines that they were written from and the dictionary's sense they fit."""

    proposal: Proposal = field(repr=False)

    @classmethod
    def of(cls, result: Result, proposal: Proposal) -> Suggestion:
        """The `result` that a drafter gave for `proposal`."""
        values = {each.name: getattr(result, each.name) for each in fields(Result)}
        return cls(**values, proposal=proposal)

    def as_record(self) -> dict[str, Any]:
        """The row that `lexiplug define` and `lexiplug suggest` print as JSON."""
        return self.proposal.record(self)

    def stored_drafts(self) -> list[StoredDraft]:
        """The drafts with their citations, as `Dictionary.save_drafts` takes them."""
        return self.proposal.drafts_in(self)


@dataclass(frozen=True, kw_only=True)
class SuggestOptions:
    """What a bulk run drafts, and what becomes of the drafts."""

    word_list: StrPath | None = None
    """A file of more words to draft, one a line or in a table's column."""
    limit: int | None = None
    """Usages a word: 3 by default, or 200 when they are grouped by sense."""
    by: Literal["usage", "sense"] = "usage"
    """Draft from each line, or group a word's lines and draft from each group."""
    new: bool = False
    """Only the senses and words that the dictionary lacks."""
    match: bool = True
    """Say which of the dictionary's senses each line fits."""
    save: bool = False
    """Put the drafts in the dictionary's review queue."""
    count: int = 3
    """Drafts a usage."""
    hint: str = ""
    """A subject or a period that steers the choice of each sense."""
    encoding: str | None = None
    """Of the corpus files and the word list, if it should not be detected."""


class SuggestRun:
    """Reads its input when it is made, and drafts when it is iterated.

    `missing` lists the requested words that have no usage, and `skipped` the rows that cannot be
    drafted, each with its place and cause. `saved` counts the usages saved so far, and `total`
    those to draft, which matching and grouping may lower when iteration begins.
    """

    def __init__(
        self,
        project: Project,
        corpus: Sequence[Path],
        words: Sequence[str],
        options: SuggestOptions,
        on_reading: Progress | None = None,
    ) -> None:
        _check_options(options, has_db=bool(project.db), has_corpus=bool(corpus))
        self._project = project
        self._options = options
        self._limit = options.limit or (LINES_TO_GROUP if options.by == "sense" else USAGES_A_WORD)
        # A new dictionary is created only once there is a model to fill it.
        self._creates = bool(options.save and corpus and project.db and not project.db.exists())
        self._reader = project.without_dictionary() if self._creates else project

        if project.lang:
            project.check_language(project.lang)
        plan = self._read(corpus, [*words, *self._listed_words()], on_reading)
        project.check_language(plan.lang)
        self.lang = plan.lang
        self.missing = plan.missing
        self.skipped = list(plan.bad_rows)
        self._usages = list(self._draftable(plan.usages))
        self.total = len(self._usages)
        self.saved = 0
        for note in plan.notes:
            project.on_notice(note)

    def __iter__(self) -> Iterator[Suggestion]:
        proposals = self._proposals() if self._usages else []
        self.total = len(proposals)
        if not proposals:
            return
        saves = self._options.save and is_main_process()
        drafter = self._reader.open_drafter(self.lang)
        if saves and self._creates:
            self._project.create_dictionary(self.lang)
        requests = [
            replace(proposal.request(self._options.count, self._options.hint), priority="bulk")
            for proposal in proposals
        ]
        self._project.on_status("Drafting", 0)
        for proposal, result in zip(proposals, self._drafted(drafter, requests), strict=True):
            suggestion = Suggestion.of(result, proposal)
            if saves and self._project.dictionary.save_drafts(suggestion.stored_drafts()):
                self.saved += 1
            yield suggestion

    def _listed_words(self) -> list[str]:
        from ..corpus.readers.word_lists import read_word_list

        options = self._options
        if not options.word_list:
            return []
        return read_word_list(
            Path(options.word_list), encoding=options.encoding, on_note=self._project.on_notice
        )

    def _read(
        self, corpus: Sequence[Path], words: Sequence[str], on_reading: Progress | None
    ) -> DraftPlan:
        from ..drafting import plan

        options = self._options
        lines = max(self._limit, _LINES_TO_SIFT) if options.new else self._limit
        known = _ENTERED_WORDS_TO_SIFT if options.new else 0
        if not corpus:
            return plan.from_dictionary(
                self._reader.dictionary,
                words,
                limit=lines,
                lang=self._reader.lang,
                known=known,
                corpus_only=options.by == "sense" or options.new,
            )
        return plan.from_files(
            corpus,
            self._reader.dictionary if self._reader.db else None,
            words,
            limit=lines,
            lang=self._reader.lang,
            known=known,
            encoding=options.encoding,
            on_progress=on_reading,
        )

    def _draftable(self, usages: Sequence[PlannedUsage]) -> Iterator[PlannedUsage]:
        name, languages = self._project.model_languages()
        for planned in usages:
            usage = planned.usage
            try:
                check_language(usage.lang, name, languages)
                check_request(Request(usage))
            except LexiplugError as error:
                self.skipped.append(f"{usage.source or usage.headword[:40]}: {error}")
            else:
                yield planned

    def _proposals(self) -> list[Proposal]:
        from ..senses import proposals

        options = self._options
        reader = self._reader
        matches = options.new or (options.match and bool(reader.db))
        if options.by == "sense":
            found = proposals.by_sense(self._usages, reader.senses, match=matches)
        else:
            found = proposals.by_usage(self._usages, reader.senses if matches else None)
        if options.new:
            found = proposals.only_new(found, self._limit, reader.senses)
        if any(each.is_new_word for each in found):
            found = proposals.with_look_ups(found, reader.senses)
            reader.note_unread(self.lang)
        reader.release_senses()  # frees its encoder before the model loads
        return found

    def _drafted(self, drafter: Drafter, requests: list[Request]) -> Iterator[Result]:
        if process_count() == 1:
            return drafter.draft(requests)
        from ..drafting.sharding import draft_sharded

        return draft_sharded(drafter, requests, self._project.device)


def _check_options(options: SuggestOptions, *, has_db: bool, has_corpus: bool) -> None:
    check_count(options.count)
    check_hint(options.hint)
    if options.by not in ("usage", "sense"):
        raise LexiplugError(f"Drafts are made by usage or by sense, not by “{options.by}”.")
    if options.limit is not None and options.limit < 1:
        raise LexiplugError("The limit must be at least one usage a word.").see("limit")
    if not has_db and not has_corpus:
        raise LexiplugError("Name a corpus file, or a dictionary.").see("db")
    if options.save and not has_db:
        raise LexiplugError("Saving drafts needs a dictionary.").see("db")
    if options.new and not (has_db and options.match):
        raise LexiplugError("Finding what is new needs a dictionary to match with.").see("db")
