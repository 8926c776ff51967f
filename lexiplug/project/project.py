"""`Project`: a dictionary, a model and their settings, and all that can be done with them."""

import os
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import ExitStack, closing
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from ..drafting import Drafter, Request
from ..drafting.limits import check_language, check_request
from ..errors import LexiplugError
from ..language.tags import language_code
from ..usage import Usage
from .drafters import NO_SERVER, ModelChoice, OnStatus, StrPath, server_setting
from .opening import OnNotice, log_notice, open_dictionary
from .requests import ProjectDrafter, prepared
from .suggesting import LINES_TO_GROUP, Suggestion, SuggestOptions, SuggestRun

if TYPE_CHECKING:
    from ..corpus.store import Corpus
    from ..corpus.types import Progress, WordCount
    from ..dictionary import Dictionary, Example, Rules
    from ..drafting.conventions import HouseStyle, HouseStyles
    from ..drafting.plan import PlannedUsage
    from ..references import References
    from ..rules.checker import Checker
    from ..rules.findings import Finding
    from ..senses.finder import SenseFinder
    from ..senses.proposals import Proposal
    from ..senses.types import LookedUp, Synonym

Span = tuple[int, int]
ReferenceNames = StrPath | Sequence[StrPath] | None


def _ignore_status(message: str, share: float | None) -> None:
    """For a caller that shows no progress."""


class Project:
    """The use cases of lexiplug, on one dictionary or on none. Nothing loads until it is needed.

    - `db`: a dictionary file, or a `Dictionary` that its opener will close.
    - `model`: a starter's name, a folder, or one of the dictionary's own models. By default the
      dictionary's choice, or else `standard`.
    - `server`: a URL, or "none". By default LEXIPLUG_SERVER, or else any of the user's running
      servers that has the model.
    - `lang`: the language of the texts, which is otherwise the dictionary's or is detected.
    - `reference`: the references that guide drafts, or "none". By default those in
      LEXIPLUG_REFERENCE, or else the dictionary's and the language's usual ones.
    - `drafter`, `senses`: a model or a sense finder that is already open. The drafter keeps the
      dictionary and the references that it was opened with, unless others are given here.
    - `on_status` hears of progress, and `on_notice` of what the user should read.
    """

    def __init__(
        self,
        db: StrPath | Dictionary | None = None,
        *,
        model: StrPath | None = None,
        device: str | None = None,
        server: str | None = None,
        lang: str | None = None,
        reference: ReferenceNames = None,
        drafter: Drafter | None = None,
        senses: SenseFinder | None = None,
        on_status: OnStatus | None = None,
        on_notice: OnNotice = log_notice,
    ) -> None:
        self._dictionary: Dictionary | None = None
        if db is None or isinstance(db, str | os.PathLike):
            self.db = Path(db) if db else None
        else:
            self.db = db.path
            self._dictionary = db
        self.device = device
        self.server = server_setting(server)
        self.lang = language_code(lang) or None
        self.on_status = on_status or _ignore_status
        self.on_notice = on_notice
        self._choice = ModelChoice(asked=model, db=self.db, device=device, server=self.server)
        self._lent = drafter if isinstance(drafter, ProjectDrafter) else None
        self._engine = self._lent.engine if self._lent else drafter
        self._reference_names = reference or (self._lent.references.names if self._lent else None)
        self._senses = senses
        self._opened = ExitStack()
        self._opened_senses = self._opened.enter_context(ExitStack())

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        """Close the files that this project opened."""
        self._opened.close()

    def warm_up(self, languages: Iterable[str]) -> None:
        """Open now what is opened at first use, after which threads may share the project."""
        from ..corpus.locate import find_spans
        from ..language.detection import detect_language

        _ = self.senses, self.references, self._house_styles
        detect_language("qzx wvk")  # unlisted words, so that the letter model is loaded too
        for lang in languages:
            find_spans("word", "words", lang)

    # The dictionary

    @property
    def dictionary(self) -> Dictionary:
        """The open dictionary. Raises `LexiplugError` if the project has none."""
        return self._dictionary or self._open_dictionary()

    @property
    def corpus(self) -> Corpus:
        """The dictionary's corpus."""
        from ..corpus.store import Corpus

        return Corpus(self.dictionary)

    @property
    def language(self) -> str:
        """The code of the language asked for, or else of the dictionary's; empty if unknown."""
        return self.lang or (language_code(self.dictionary.settings.lang) if self.db else "")

    def create_dictionary(self, lang: str) -> None:
        """Start the project's dictionary, in `lang`, if its file does not exist yet."""
        self._open_dictionary(create=True, lang=lang)

    def without_dictionary(self) -> Project:
        """A project with the same model and settings, which is closed with this one."""
        bare = Project(
            model=self._choice.asked,
            device=self.device,
            server=self.server,
            lang=self.lang,
            reference=self._reference_names,
            drafter=self._lent or self._engine,
            on_status=self.on_status,
            on_notice=self.on_notice,
        )
        return self._opened.enter_context(bare)

    def _open_dictionary(self, **options: Any) -> Dictionary:
        if not self.db:
            raise LexiplugError("This needs a dictionary, and none was named.").see("db")
        opened = open_dictionary(self.db, on_notice=self.on_notice, **options)
        self._dictionary = self._opened.enter_context(opened)
        return opened

    # Usages

    def usage_of(
        self, word: str, sentence: str, span: Span | None = None, lang: str | None = None
    ) -> Usage:
        """`word` as `sentence` uses it: at `span`, or else where it most likely occurs."""
        return self.usages_of(word, [(sentence, span)], lang)[0]

    def usages_of(
        self, word: str, sentences: Sequence[tuple[str, Span | None]], lang: str | None = None
    ) -> list[Usage]:
        """`word` in each of several sentences of one language, each with its span if known."""
        from ..corpus.locate import usage_of

        sample = " ".join([word, *(sentence for sentence, _ in sentences[:20])])
        lang = language_code(lang) or self.language_of(sample)
        return [usage_of(word, sentence, lang, span) for sentence, span in sentences]

    def usage_at(self, sentence: str, span: Span) -> Usage:
        """The usage of whichever headword the text at `span` is most likely a form of."""
        from ..corpus.locate import headwords_at

        lang = self.language_of(sentence)
        return self.usage_of(headwords_at(sentence, span, lang)[0], sentence, span, lang)

    def language_of(self, text: str) -> str:
        """The language of a typed text, where the dictionary's wins close calls."""
        from ..language.detection import detect_language

        expected = self.language
        # Only English and French are told apart surely enough to overrule the dictionary.
        if self.lang or expected not in ("", "en", "fr"):
            return expected
        return detect_language(text, expected)

    def planned(self, usages: Iterable[Usage]) -> list[PlannedUsage]:
        """Usages from outside the dictionary, as `match`, `group` and `draft_entry` take them."""
        from ..drafting.plan import PlannedUsage

        return [PlannedUsage(usage) for usage in usages]

    def example_usages(
        self, headword: str, examples: Sequence[Example], sense_id: str = ""
    ) -> list[PlannedUsage]:
        """Those of a sense's examples that have its headword, as usages with their citations."""
        from ..drafting.plan import example_usages

        lang = self.language or self.language_of(" ".join(each.text for each in examples))
        return example_usages(headword, examples, lang, sense_id)

    def corpus_usages(
        self, word: str, limit: int = LINES_TO_GROUP, lang: str | None = None
    ) -> list[PlannedUsage]:
        """A word's lines in the dictionary's corpus, the best examples first."""
        from ..drafting.plan import corpus_usages

        return corpus_usages(self.corpus, word, limit, language_code(lang) or self.lang)

    def best_usages(self, word: str, limit: int) -> list[Usage]:
        """For a word that comes with no sentence: its corpus lines, or else an example a sense."""
        found = self.corpus_usages(word, limit, self.language) or [
            planned
            for entry in self.dictionary.lookup(word, exact=True)
            for sense in entry.all_senses()
            for planned in self.example_usages(word, sense.examples)[:1]
        ]
        return [planned.usage for planned in found[:limit]]

    def worklist(self, *, limit: int = 100, by: str = "frequency") -> list[WordCount]:
        """The corpus's words that have no entry, by "frequency" or by "keyness"."""
        return self.corpus.worklist(lang=self.lang, limit=limit, by=by)

    # Drafting

    @property
    def model(self) -> str | None:
        """The model's name or folder, given the dictionary's own models; None for the default."""
        return self._choice.model

    @cached_property
    def references(self) -> References:
        """The dictionaries whose senses guide drafts."""
        from .references import chosen_references

        inherited = self._lent.references.db if self._lent else None
        return chosen_references(self._reference_names, self.db or inherited)

    def model_languages(self) -> tuple[str, Collection[str]]:
        """The model's name and the languages that it drafts in, without loading it."""
        from ..model.folder import find_model, read_config

        if self._engine or self._choice.names_a_server:
            drafter = self.open_drafter()
            return drafter.name, drafter.languages
        config = read_config(find_model(self.model))
        return config.name, config.languages

    def check_language(self, lang: str) -> None:
        """Raise `ModelError` if the model does not draft in `lang`."""
        check_language(lang, *self.model_languages())

    def open_drafter(self, lang: str | None = None) -> ProjectDrafter:
        """The project's model, loaded or reached once. It is refused if it lacks `lang`."""
        lang = language_code(lang) or self.lang
        # A bad dictionary or reference is refused before the model loads.
        references = self.references
        if self.db:
            self.house_style()
        engine = self._engine = self._engine or self._choice.open(lang, self.on_status)
        if lang:
            check_language(lang, engine.name, engine.languages)
        return ProjectDrafter(engine, references, self.house_style)

    def prepare(self, request: Request, references: References | None = None) -> Request:
        """`request` as `open_drafter` would send it on, for a caller that runs the model itself."""
        return prepared(request, references or self.references, self.house_style())

    def house_style(self) -> HouseStyle:
        """The dictionary's conventions as they are now, to be put on drafts."""
        if self._lent and not self.db:
            return self._lent.house_style()
        return self._house_styles.current()

    @cached_property
    def _house_styles(self) -> HouseStyles:
        from ..drafting.conventions import HouseStyles

        styles = HouseStyles(self.dictionary if self.db else None)
        return self._opened.enter_context(closing(styles))

    def define(
        self,
        usage: Usage,
        *,
        count: int = 3,
        start: str = "",
        gloss: str = "",
        hint: str = "",
        match: bool = True,
    ) -> Suggestion:
        """Ranked drafts for one usage, which complete `start` and rewrite a rough `gloss`.

        `hint` is a subject or a period. With a dictionary and `match`, it also says which of the
        dictionary's senses the usage fits.
        """
        from ..senses.proposals import Proposal

        request = Request(usage, count, start, gloss=gloss, hint=hint)
        check_request(request)
        drafter = self.open_drafter(usage.lang)
        proposal = Proposal(tuple(self.planned([usage])))
        if match and self.db:
            (proposal,) = self.match(proposal.read)
            if proposal.is_new_word:
                self.note_unread(usage.lang)
        self.on_status("Drafting", None)
        (result,) = drafter.draft([request])
        return Suggestion.of(result, proposal)

    def suggest(
        self,
        corpus: Sequence[StrPath] = (),
        words: Sequence[str] = (),
        *,
        on_reading: Progress | None = None,
        **options: Any,
    ) -> SuggestRun:
        """Read `corpus` for usages of `words`, and return a run that drafts as it is iterated.

        With no words, it takes the most characteristic ones that the dictionary lacks. With no
        corpus, it takes the dictionary's senses that have an example and no definition, or else its
        own corpus. `options` are the fields of `SuggestOptions`.
        """
        paths = [Path(path) for path in corpus]
        return SuggestRun(self, paths, words, SuggestOptions(**options), on_reading)

    def draft_entry(
        self, lines: Sequence[PlannedUsage], *, count: int = 3, hint: str = ""
    ) -> list[Suggestion]:
        """Group a word's lines by sense, the commonest first, and draft from each group."""
        groups = self.group(lines)
        if not groups:
            return []
        drafter = self.open_drafter(lines[0].usage.lang)
        results = drafter.draft([group.request(count, hint) for group in groups])
        return [Suggestion.of(*pair) for pair in zip(results, groups, strict=True)]

    # Senses

    @property
    def senses(self) -> SenseFinder:
        """Matching, grouping and look-up, with the selector of the project's model."""
        if not self._senses:
            from ..client.discovery import ServerEncoder
            from ..senses.finder import SenseFinder

            # Not `find_model`: the name may be that of a server's model.
            model = self.model
            self._senses = SenseFinder(
                self.dictionary if self.db else None,
                Path(model).expanduser() if model else None,
                device=self.device,
                on_status=self.on_status,
                remote=None if self.server == NO_SERVER else ServerEncoder(),
                attached=not self.references.is_refused,
            )
            self._opened_senses.callback(setattr, self, "_senses", None)
            self._opened_senses.callback(self._senses.close)
        return self._senses

    def release_senses(self) -> None:
        """Free the selector's memory. It loads again if it is needed."""
        self._opened_senses.close()

    def match(self, lines: Sequence[PlannedUsage]) -> list[Proposal]:
        """The sense that each line fits; for a word that has none, other words' near senses."""
        from ..senses import proposals

        return proposals.with_look_ups(proposals.by_usage(lines, self.senses), self.senses)

    def group(self, lines: Sequence[PlannedUsage]) -> list[Proposal]:
        """Lines in groups by sense, the commonest first, each matched to the dictionary."""
        from ..senses import proposals

        groups = proposals.by_sense(lines, self.senses, match=self.senses.has_dictionary)
        return proposals.with_look_ups(groups, self.senses)

    def note_unread(self, lang: str) -> None:
        """Tell the user of any definitions that are too many to encode for a passing look-up."""
        if unread := self.senses.unread(lang):
            self.on_notice(
                f"{unread:,} definitions are left out until `lexiplug lookup` has read them."
            )

    def synonyms(self, usage: Usage, limit: int = 10) -> list[Synonym]:
        """Words that could stand for the headword in this sentence, the best first."""
        found = self.senses.synonyms(usage, limit)
        self.note_unread(usage.lang)
        return found

    def lookup(self, meaning: str, limit: int = 10) -> list[LookedUp]:
        """The definitions nearest to a description, in the dictionary and those attached to it."""
        return self.senses.find(meaning, limit, self.language or None)

    def similar_words(self, word: str, limit: int) -> dict[str, str]:
        """Linked synonyms, then words used alike, each marked "dictionary" or "corpus"."""
        from ..corpus.thesaurus import similar_words

        return similar_words(word, self.dictionary, limit)

    # House rules

    def check(
        self,
        words: Iterable[str] = (),
        *,
        rules: Rules | None = None,
        lang: str | None = None,
        by_meaning: bool = True,
    ) -> Iterator[Finding]:
        """Where the entries of `words`, or else all, break the house rules or `rules`.

        Without `by_meaning`, no encoder is loaded, and duplicates are found only by their words.
        """
        words = list(words)
        with self._checker(rules, lang, by_meaning) as checker:
            for word in words:
                yield from checker.word(word)
            if not words:
                yield from checker.everything(partial(self.on_status, "Checking"))

    def check_definition(
        self,
        text: str,
        headword: str,
        pos: str = "",
        in_place_of: str = "",
        *,
        lang: str | None = None,
        by_meaning: bool = False,
    ) -> list[Finding]:
        """Check a definition that is not stored yet. `in_place_of` is its sense's id, if any."""
        with self._checker(None, lang, by_meaning) as checker:
            return checker.new_definition(text, headword, pos, in_place_of)

    def edit_rules(self, *, save: bool = False, **changes: Any) -> Rules:
        """The house rules with `changes`, which `rules.editing.edited_rules` lists.

        With `save`, they become the dictionary's.
        """
        from ..rules.editing import edited_rules

        settings = self.dictionary.settings
        rules = edited_rules(settings.rules, on_note=self.on_notice, **changes)
        if save:
            self.dictionary.save_settings(replace(settings, rules=rules))
        return rules

    def _checker(self, rules: Rules | None, lang: str | None, by_meaning: bool) -> Checker:
        from ..rules.checker import Checker

        return Checker(
            self.dictionary,
            rules=rules,
            lang=language_code(lang) or self.lang,
            mean_the_same=self.senses.mean_the_same if by_meaning else None,
        )
