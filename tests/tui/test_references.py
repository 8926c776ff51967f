"""Guided drafts, the references' senses, and fetching a Wiktionary from a loopback server."""

import gzip
import json
import threading
from functools import partial
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from lexiplug.tui.preferences import Preferences

from lexiplug.dictionary.references import set_clean_room
from lexiplug.references.download import download
from lexiplug.references.wiktionary import Wiktionary

SENSES = [
    {"glosses": ["a shoal"], "tags": ["nautical"]},
    {"glosses": ["a row of oars"]},
    {"glosses": ["a slope"]},
]
DUMP = gzip.compress(
    json.dumps({"word": "bank", "lang_code": "en", "pos": "noun", "senses": SENSES}).encode()
)


@pytest.fixture
def requests_made(monkeypatch):
    made = []

    class Handler(BaseHTTPRequestHandler):
        def do_HEAD(self):
            made.append(self.command)
            self.send_response(200)
            self.send_header("Content-Length", str(len(DUMP)))
            self.end_headers()

        def do_GET(self):
            self.do_HEAD()
            self.wfile.write(DUMP)

        def log_message(self, *arguments):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        monkeypatch.setenv("LEXIPLUG_WIKTIONARY_URL", f"http://127.0.0.1:{server.server_port}")
        yield made
        server.shutdown()


@pytest.fixture
def launch(launch, fakes, monkeypatch):
    monkeypatch.delenv("LEXIPLUG_REFERENCE")
    return partial(launch, drafter=fakes.Guided)


@pytest.fixture
def wiktionary(requests_made):
    download(Wiktionary("en"))


def new_senses(stored):
    return stored.lookup("bank", exact=True)[0].senses[1:]


@pytest.mark.usefixtures("wiktionary")
async def test_drafts_name_their_sense_and_another_can_be_chosen_hinted_or_taken(
    launch, db, stored
):
    async with launch(db) as user:
        await user.sees("1 A SLOPE  noun  guided by Wiktionary")
        assert "In Wiktionary: a slope" in user.screen and "b 4 senses" in user.screen
        assert "2 from the line alone  noun  guided" not in user.screen
        await user.press("B")
        await user.sees("1 A ROW OF OARS")
        await user.press("m")
        await user.sees("3 A ROW OF OARS!!")
        await user.press("1", "e")
        await user.sees("The draft was guided by Wiktionary.")
        await user.press("escape", "a", "b")
        assert "best fit first" in user.screen
        assert "3 noun (nautical) a shoal  — Wiktionary" in user.screen
        await user.press("3")
        await user.sees("1 A SHOAL")
        await user.press("b", "t")
        assert "from Wiktionary, under CC BY-SA 4.0" in user.screen
        await user.press("enter", "b", "G", "t")
        await user.sees("in your dictionary already")
        await user.press("j", "P", *"nautical", "enter")
        await user.sees("In Wiktionary: a shoal")
        assert "hint: nautical" in user.screen
    drafted, taken = new_senses(stored)
    assert (drafted.definition, drafted.provenance.kind) == ("A ROW OF OARS", "drafted")
    assert drafted.provenance.credit == "guided by Wiktionary (CC BY-SA 4.0)"
    assert (taken.definition, taken.provenance.kind) == ("a slope", "looked-up")
    assert taken.provenance.credit == "taken from Wiktionary (CC BY-SA 4.0)"


@pytest.mark.usefixtures("wiktionary")
async def test_a_clean_room_consults_nothing(launch, db, stored):
    async with launch(db) as user:
        await user.sees("guided by Wiktionary")
        await user.command("clean room")
        await user.press("shift+tab", "right", "enter")
        await user.sees("1 from the line alone")
        assert "Wiktionary" not in user.screen
        await user.press("b")
        await user.sees("is a clean room")
    assert stored.settings.clean_room


@pytest.mark.usefixtures("wiktionary")
async def test_a_clean_room_that_is_made_elsewhere_takes_guided_drafts_away(launch, db, stored):
    async with launch(db) as user:
        await user.sees("guided by Wiktionary")
        set_clean_room(stored, True)
        await user.sees("1 from the line alone")
        assert "Wiktionary" not in user.screen
        await user.press("O")
        await user.sees("is a clean room")


async def test_the_offer_can_be_declined_and_a_failure_to_ask_is_told(launch, db, fakes):
    Preferences().save()
    async with launch(db, drafter=fakes.missing) as user:
        await user.sees("esc no thanks")
        await user.press("escape")
        await user.sees_no("better drafts")
        await user.press("O", "enter")
        await user.sees("Cannot download the reference")


async def test_the_wiktionary_is_offered_once_and_its_size_is_said_first(
    launch, db, fakes, requests_made
):
    Preferences().save()
    async with launch(db, drafter=fakes.missing) as user:
        await user.sees("The English Wiktionary would make better drafts")
        await user.press("O")
        await user.sees("The next step goes online")
        await user.press("escape")
        assert "better drafts" not in user.screen and not requests_made
    async with launch(db, drafter=fakes.missing) as user:
        await user.until(lambda: all(each.group != "offer" for each in user.app.workers))
        assert not user.app.main_screen.offer.display
        await user.press("O", "enter")
        await user.sees(f"The download is {len(DUMP)} bytes")
        assert not Wiktionary("en").is_downloaded
        await user.press("enter")
        await user.sees("Wiktionary is ready, with 3 senses")
        await user.press("b")
        await user.sees("a row of oars  — Wiktionary")
        assert "in their own order" in user.screen
