"""Stand-ins for the model. They run in the app's real child process."""

import os
import signal
import sys
import time
from dataclasses import replace
from pathlib import Path

from lexiplug.drafting import Draft, Result
from lexiplug.errors import ModelError

ORDINALS = ["first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth"]


class FakeDrafter:
    """With `gate`, a request streams a few words and then waits until that file exists."""

    name, languages = "fake", ("en", "fr")

    def __init__(self, *, gate=None, lang=None, db=None, on_status=None):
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


class DiesOnce(FakeDrafter):
    """Killed in its first request, as by a kernel that is out of memory."""

    def draft(self, requests, **options):
        if not Path(self.gate).exists():
            Path(self.gate).touch()
            os.kill(os.getpid(), signal.SIGKILL)
        return super().draft(requests, **options)


def missing(*, lang, db, on_status):
    raise ModelError("There is no model called [nonesuch].")


def downloading(*, lang, db, on_status):
    on_status("Downloading the decoder (6.2 GB)", 0.25)
    time.sleep(600)
