"""Stand-ins for the model. They run in the app's real child process."""

import os
import signal
import sys
import time
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

from lexiplug.drafting import Draft, Result
from lexiplug.drafting.types import ScoredSense
from lexiplug.errors import ModelError
from lexiplug.project import Project
from lexiplug.senses.types import Synonym

ORDINALS = ["first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth"]


class FakeProject(Project):
    """A real project, whose model is what `make_drafter` returns when it is first needed."""

    def __init__(self, make_drafter, **options):
        super().__init__(**options)
        self.make_drafter = make_drafter

    def open_drafter(self, lang=None):
        self._engine = self._engine or self.make_drafter(on_status=self.on_status)
        return super().open_drafter(lang)

    def synonyms(self, usage, limit):
        """The real ones take a minute to find."""
        return [Synonym("shore", 0.9)]

    def house_style(self):
        """None, so that a draft reads as the fake wrote it."""
        return SimpleNamespace(applied=lambda result, request: result, vocabulary=frozenset())


class FakeDrafter:
    """With `gate`, a request streams a few words and then waits until that file exists."""

    name, languages = "fake", ("en", "fr")

    def __init__(self, *, gate=None, on_status=None):
        print("noise on stdout")
        print("noise on stderr", file=sys.stderr)
        self.gate = gate

    def draft(self, requests, *, on_partial=None, cancelled=None):
        for request in requests:
            on_partial(request, ["half written"])
            while self.gate and not Path(self.gate).exists() and not cancelled(request):
                time.sleep(0.01)
            usage = request.usage
            start = f"{request.gloss} as " if request.gloss else request.start
            texts = [f"{start}{n} meaning of {usage.form}" for n in ORDINALS]
            fresh = [text for text in texts if text not in request.avoid][: request.count]
            drafts = tuple(Draft(text, 0.9 - n / 10, "noun") for n, text in enumerate(fresh))
            yield Result(usage, () if cancelled(request) else drafts, self.name)


class Unsure(FakeDrafter):
    def draft(self, requests, **options):
        warnings = ("a guess", "repeats Open English WordNet")
        for result in super().draft(requests, **options):
            yield replace(result, drafts=[replace(d, warnings=warnings) for d in result.drafts])


class Guided(FakeDrafter):
    """Finds the references' last sense the best, or the one whose label is the hint."""

    def draft(self, requests, **options):
        for request in requests:
            senses = sorted(request.senses, key=lambda sense: request.hint in sense.labels)[::-1]
            ranked = tuple(ScoredSense(sense, 1 / n) for n, sense in enumerate(senses, 1))
            drafts = [Draft("from the line alone", 0.1, "noun")]
            if sense := request.chosen or next(iter(senses), None):
                text = f"{sense.definition.upper()}{'!' * len(request.avoid)}"
                credit = {"guided_by": sense.source, "licence": sense.licence}
                drafts.insert(0, Draft(text, 0.9, "noun", **credit))
            reference = ScoredSense(sense, 1.0) if sense else None
            yield Result(request.usage, tuple(drafts), self.name, "", reference, ranked)


class DiesOnce(FakeDrafter):
    """Killed in its first request, as by a kernel that is out of memory."""

    def draft(self, requests, **options):
        if not Path(self.gate).exists():
            Path(self.gate).touch()
            os.kill(os.getpid(), signal.SIGKILL)
        return super().draft(requests, **options)


def reading_standard_input(*, on_status):
    """As numpy's libraries do when they load on Windows: it must not wait for the app."""
    assert os.read(0, 1) == b""
    return FakeDrafter()


def missing(*, on_status):
    raise ModelError("There is no model called [nonesuch].")


def downloading(*, on_status):
    on_status("Downloading the decoder (6.2 GB)", 0.25)
    time.sleep(600)
